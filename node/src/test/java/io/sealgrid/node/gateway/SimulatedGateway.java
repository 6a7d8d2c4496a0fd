package io.sealgrid.node.gateway;

import io.sealgrid.client.ProofClient;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A gateway process with a node of its own, whose simulated device takes no time. It runs until its input ends. */
public final class SimulatedGateway {
    private SimulatedGateway() {}

    /** The arguments are an empty folder and the address. It prints a line once it is ready. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        List<CircuitId> circuits = List.of(CircuitId.parse("winning-2KiB"), TestFarm.CIRCUIT);
        circuits.forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit.toString(), folder));
        try (Node node = Node.start(TestFarm.plan(
                        TestFarm::embedded,
                        circuits,
                        new HollowKeys(),
                        SrsBudget.AUTOMATIC,
                        ProverOptions.defaults(),
                        new ForgingDevice("GPU-0", 3)));
                ProofClient client = TestFarm.attach(node.instanceName(), folder);
                Gateway _ = new Gateway(
                        Endpoint.parse(args[1]),
                        CompletableFuture.completedFuture(client),
                        Gateway.Limits.defaults())) {
            System.out.println("ready");
            System.in.transferTo(OutputStream.nullOutputStream());
            Runtime.getRuntime().halt(0);
        }
    }
}
