package io.sealgrid.node.testproof;

import com.google.common.base.Throwables;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has a prover make one proof with each key, and verifies it. */
public record TestProof(List<ProvingKey> keys, Supplier<Blinding> blinding) {
    private static final Logger LOG = LoggerFactory.getLogger(TestProof.class);

    /**
     * Returns the prover if it passes, and closes it otherwise.
     *
     * @throws TestProofException if a proof fails
     * @throws DeviceException if it fails in a way that only a new process clears
     */
    public Prover passed(String device, Prover prover) {
        try {
            keys.forEach(key -> test(device, prover, key));
            return prover;
        } catch (RuntimeException failure) {
            try (prover) {
                throw failure;
            }
        }
    }

    /** The bundled partition of a circuit. */
    public static Assignment partitionOf(String circuit) {
        return BundledPartitions.of(circuit);
    }

    private void test(String device, Prover prover, ProvingKey key) {
        Assignment partition = BundledPartitions.of(key.circuit().name());
        String name = "the test proof of %s on %s".formatted(key.circuit().name(), device);
        long start = System.nanoTime();
        try {
            if (!new Verifier(key.srs().vk()).verify(prove(prover, key, partition), partition.inputs())) {
                throw new DeviceException("it does not verify, so the device or the parameter files are at fault");
            }
        } catch (DeviceException | InvalidInputException failure) {
            String message = name + " failed: " + failure.getMessage();
            if (failure instanceof DeviceException fault && fault.needsRestart()) {
                throw new DeviceException(message, fault);
            }
            throw new TestProofException(message, failure);
        }
        LOG.info("{} is valid, after {} ms", name, (System.nanoTime() - start) / 1_000_000);
    }

    private Proof prove(Prover prover, ProvingKey key, Assignment partition) {
        try {
            return prover.submit(key, partition, blinding.get()).get().proof();
        } catch (ExecutionException failure) {
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            Throwables.throwIfUnchecked(cause);
            throw new DeviceException(cause.toString(), cause);
        } catch (InterruptedException signal) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
