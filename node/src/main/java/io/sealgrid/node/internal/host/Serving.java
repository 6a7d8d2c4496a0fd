package io.sealgrid.node.internal.host;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.server.Node;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node process's life after its start. */
public final class Serving {
    /** How long running work may take to finish before the node leaves it to others. */
    public static final Duration DRAIN_TIME = Duration.ofMinutes(5);

    private static final Logger LOG = LoggerFactory.getLogger(Serving.class);

    private Serving() {}

    /** Serves until a signal, or a fault that needs a new process. Then it drains, and returns the exit status. */
    public static int untilStopped(Node node) {
        int status;
        try {
            DeviceException fault = node.broken().get();
            LOG.error("{}; this node exits, for its supervisor to start it again", fault.getMessage());
            status = ExitCode.FAILED;
        } catch (InterruptedException signal) {
            LOG.info("stopping, once the running partitions are finished");
            status = ExitCode.OK;
        } catch (ExecutionException never) {
            throw new IllegalStateException(never);
        }
        node.drain(DRAIN_TIME);
        return status;
    }
}
