package io.sealgrid.client.cluster;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.HostAndPort;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.IgniteState;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running Ignite instance, with a work folder that lives as long as it does. */
public final class Member implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);

    private final Ignite ignite;
    private final Runnable leave;

    private Member(Ignite ignite, Runnable leave) {
        this.ignite = ignite;
        this.leave = leave;
    }

    /** Joins as a node, or starts a cluster if no peer answers. */
    public static Member node(ClusterSettings settings, Optional<HostAndPort> listen) {
        IgniteRuntime.prepare();
        IgniteConfiguration config = settings.forNode(listen);
        settings.security().checkExposure(config);
        listen.ifPresent(Member::requireBindable);
        Admission.requireNoRefusal(config);
        return start(config);
    }

    /** Starts a node that only this JVM can reach, through {@link #attach}. */
    public static Member embeddedNode(ClusterSettings settings) {
        IgniteRuntime.prepare();
        return start(settings.forEmbeddedNode());
    }

    /** Joins a running cluster as a client. */
    public static Member client(ClusterSettings settings) {
        IgniteRuntime.prepare();
        IgniteConfiguration config = settings.forClient();
        Admission.requireAnswer(config);
        return start(config);
    }

    /** Borrows an instance that runs in this JVM; closing the result leaves it running. */
    public static Member attach(String instanceName) {
        try {
            return new Member(Ignition.ignite(instanceName), () -> {});
        } catch (IgniteException absent) {
            throw new ClusterException("no Ignite instance named '%s' runs in this JVM".formatted(instanceName));
        }
    }

    public Ignite ignite() {
        return ignite;
    }

    /** Leaves the cluster, and cancels the jobs that run here or were sent from here. */
    @Override
    public void close() {
        leave.run();
    }

    private static Member start(IgniteConfiguration config) {
        String name = "sealgrid-" + UUID.randomUUID();
        Path work = newWorkFolder();
        try {
            Ignite ignite = Ignition.start(config.setIgniteInstanceName(name).setWorkDirectory(work.toString()));
            return new Member(ignite, () -> {
                // Ignite would print a warning to standard output for an instance that has stopped by itself.
                if (Ignition.state(name) == IgniteState.STARTED) {
                    Ignition.stop(name, true);
                }
                delete(work);
            });
        } catch (RuntimeException failure) {
            delete(work);
            throw new ClusterException("cannot join the farm", failure);
        }
    }

    /** Ignite would say the same, after three stack traces. */
    private static void requireBindable(HostAndPort address) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(address.getHost(), address.getPort()));
        } catch (IOException failure) {
            throw new ClusterException("cannot listen on " + address, failure);
        }
    }

    private static Path newWorkFolder() {
        try {
            return Files.createTempDirectory("sealgrid-ignite-").toAbsolutePath();
        } catch (IOException failure) {
            throw new UncheckedIOException(
                    "cannot make a work folder for Ignite in java.io.tmpdir: " + FileFailures.describe(failure),
                    failure);
        }
    }

    private static void delete(Path work) {
        try {
            if (Files.exists(work)) {
                MoreFiles.deleteRecursively(work, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException failure) {
            LOG.warn("cannot delete {}: {}", work, FileFailures.describe(failure));
        }
    }
}
