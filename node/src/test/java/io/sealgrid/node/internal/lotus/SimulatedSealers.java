package io.sealgrid.node.internal.lotus;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.Pace;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A node for sealing and updates of 2 KiB, whose simulated device forges proofs under the test key. */
public final class SimulatedSealers {
    public static final List<CircuitId> CIRCUITS = List.of(TestFarm.CIRCUIT, CircuitId.parse("snap-2KiB"));

    private SimulatedSealers() {}

    /** For {@code bin/test-lotus}. The arguments are a folder for the keys, and the node's address. It runs until killed. */
    public static void main(String[] args) throws InterruptedException {
        writeKeys(Path.of(args[0]));
        ForgingDevice device = new ForgingDevice("GPU-simulated", 3);
        device.onPartition(new Pace(Duration.ofSeconds(2), Partition::prove));
        ClusterSettings settings = new ClusterSettings(Optional.empty(), List.of());
        try (Node _ = Node.start(plan(
                () -> Membership.node(settings, Optional.of(HostAndPort.fromString(args[1]))), device))) {
            System.err.println("ready, with a simulated device");
            Thread.currentThread().join();
        }
    }

    public static NodePlan plan(Supplier<Membership> membership, Device device) {
        return TestFarm.plan(
                membership, CIRCUITS, new HollowKeys(), SrsBudget.AUTOMATIC, ProverOptions.defaults(), device);
    }

    public static void writeKeys(Path folder) {
        CIRCUITS.forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit.toString(), folder));
        ReferenceFiles.writeAggregationFile(folder);
    }
}
