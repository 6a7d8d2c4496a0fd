package io.sealgrid.node.cli;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.security.Security;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.host.Serving;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.Pace;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.event.Level;

/**
 * A node process with simulated devices. Its arguments are its folder, the XML, its address, its peers, the time of a
 * partition and the device timeout; then the number of cards and the circuits, if not one card for {@code porep-2KiB}. A file
 * in the folder with the name of a {@link Fault} brings that fault about.
 */
public final class SimulatedNode {
    /** Each strikes one partition, but {@code HOLD} lasts until its file is deleted. */
    public enum Fault {
        ERROR,
        WRONG_PROOF,
        HANG,
        FATAL,
        BAD_INPUT,
        HOLD
    }

    private final Path folder;
    private volatile boolean hung;

    private SimulatedNode(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] args) {
        SimulatedNode simulation = new SimulatedNode(Path.of(args[0]));
        List<HostAndPort> peers = Splitter.on(',')
                .splitToStream(args[3])
                .map(HostAndPort::fromString)
                .toList();
        ClusterSettings settings = new ClusterSettings(Optional.of(Path.of(args[1])), peers, Security.INSECURE);
        int cards = args.length > 6 ? Integer.parseInt(args[6]) : 1;
        List<CircuitId> circuits =
                args.length > 7 ? Stream.of(args).skip(7).map(CircuitId::parse).toList() : List.of(TestFarm.CIRCUIT);
        List<Device> devices = new ArrayList<>();
        while (devices.size() < cards) {
            ForgingDevice device = new ForgingDevice(cards == 1 ? "GPU-simulated" : "GPU-" + devices.size(), 3);
            device.onPartition(new Pace(Duration.parse(args[4]), simulation::finish));
            device.onProverClose(() -> simulation.hung = false);
            devices.add(device);
        }
        Monitor monitor = new Monitor(1);
        NodePlan plan = new NodePlan(
                () -> monitor.follow(Membership.node(settings, Optional.of(HostAndPort.fromString(args[2])))),
                () -> devices,
                circuits,
                (circuit, _) -> TestFarm.hollowKey(circuit),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                Optional.of(Duration.parse(args[5])),
                false,
                TestFarm::randomBlinding,
                Level.INFO);
        // A test that is killed must not leave its nodes behind.
        ProcessHandle.current().parent().ifPresent(test -> {
            var _ = test.onExit().thenRun(() -> Runtime.getRuntime().halt(ExitCode.FAILED));
        });
        Main.run(() -> {
            try (Node node = Node.start(plan)) {
                monitor.follow(node);
                System.err.println("simulated node ready");
                return Serving.untilStopped(node);
            }
        });
    }

    private void finish(Partition partition) {
        if (Files.exists(file(Fault.HOLD))) {
            System.err.println("holding a partition");
            while (Files.exists(file(Fault.HOLD))) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
        }
        if (hung || strikes(Fault.HANG)) {
            hung = true;
        } else if (strikes(Fault.ERROR)) {
            partition.fail(new DeviceException("out of memory"));
        } else if (strikes(Fault.FATAL)) {
            partition.fail(new DeviceException("illegal address", true));
        } else if (strikes(Fault.WRONG_PROOF)) {
            partition.proveWrongly();
        } else if (strikes(Fault.BAD_INPUT)) {
            partition.result().completeExceptionally(new InvalidInputException("challenge 1: damaged"));
        } else {
            partition.prove();
        }
    }

    private boolean strikes(Fault fault) {
        try {
            return Files.deleteIfExists(file(fault));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Path file(Fault fault) {
        return folder.resolve(fault.name());
    }
}
