package io.sealgrid.node.internal.host;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.testproof.TestProof;
import io.sealgrid.node.testproof.TestProofException;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.host.NotEnoughMemoryException;
import io.sealgrid.proofs.host.Workers;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tries parameter files on a host's devices, without a farm, and prints a line for each step. */
record ParameterTrial(Context context, NodePlan.KeySource keys, List<Device> devices, Set<Device> failed) {
    /** Whether the circuit's files load, and every device makes a valid proof with them. Those that do not are added to {@code failed}. */
    boolean passes(CircuitId circuit) {
        long start = System.nanoTime();
        try (ProvingKey key = keys.load(circuit, devices)) {
            print(circuit.toString(), "the parameters load", true, start, "");
            AtomicBoolean all = new AtomicBoolean(true);
            new Workers(devices.size()).forRanges(devices.size(), 1, (i, _) -> {
                Device device = devices.get((int) i);
                if (!proves(device, key)) {
                    failed.add(device);
                    all.set(false);
                }
            });
            return all.get();
        } catch (InvalidInputException | NotEnoughMemoryException | UncheckedIOException failure) {
            print(circuit.toString(), "the parameters load", false, start, String.valueOf(failure.getMessage()));
            return false;
        }
    }

    private boolean proves(Device device, ProvingKey key) {
        String id = device.info().id();
        String circuit = key.circuit().name();
        String step = "the prover of %s starts".formatted(circuit);
        long start = System.nanoTime();
        try {
            Prover prover = device.start(List.of(key), ProverOptions.defaults().sharedBy(devices.size()));
            print(id, step, true, start, "");
            step = "a partition of %s is proved and verifies".formatted(circuit);
            start = System.nanoTime();
            try (Prover _ = new TestProof(List.of(key), context.blinding()).passed(id, prover)) {
                print(id, step, true, start, "");
            }
            return true;
        } catch (DeviceException | TestProofException | NotEnoughMemoryException failure) {
            print(id, step, false, start, String.valueOf(failure.getMessage()));
            return false;
        }
    }

    private void print(String subject, String step, boolean passed, long startNanos, String detail) {
        Duration taken = Duration.ofNanos(System.nanoTime() - startNanos);
        context.out().println(ReportLine.of(passed, subject, step, taken, detail));
    }
}
