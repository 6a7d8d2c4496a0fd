package io.sealgrid.kernels.selftest;

import com.google.common.base.Suppliers;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.cuda.CudaDevice;
import io.sealgrid.kernels.cuda.KernelChecks;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.prover.MemorySaving;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares a device's setup and proofs of one circuit with the CPU's. A check throws {@link DeviceException}. */
final class ProofChecks implements AutoCloseable {
    final Circuit circuit;
    final List<Assignment> assignments;

    private final Device device;
    private final TestKey secrets = TestKey.fromLabel("self-test");
    private final ProvingKey key;

    private final Supplier<List<Proof>> expectedProofs;

    ProofChecks(Device device, Circuit circuit, int proofs) {
        this.device = device;
        this.circuit = circuit;
        RandomGenerator random = new SplittableRandom(1);
        assignments = Stream.generate(() -> SampleCircuit.randomAssignment(circuit, random))
                .limit(proofs)
                .toList();
        key = setUp(new CpuDevice());

        expectedProofs = Suppliers.memoize(() -> prove(start(new CpuDevice()), key));
    }

    void verifyProofs() {
        verify(prove(start(device), key));
    }

    void compareResident() {
        compareProofs(start(device), key);
    }

    void compareStreamed(CudaDevice cuda, boolean smallest) {
        compareProofs(KernelChecks.startStreaming(cuda, List.of(key), smallest), key);
    }

    /** With the file's key and with a derived one. */
    void compareSavings(CudaDevice cuda, List<MemorySaving> savings) {
        try (ProvingKey derived = TestSetup.generate(
                new KeyLayout(circuit, true, true), secrets, new CpuDevice(), Placement.FIRST_TOUCH, Progress.NONE)) {
            for (MemorySaving saving : savings) {
                for (ProvingKey own : List.of(key, derived)) {
                    compareProofs(KernelChecks.start(cuda, List.of(own), saving, Session.GRANULE), own);
                }
            }
            // With no resident points, h is uploaded during the quotient.
            compareProofs(KernelChecks.start(cuda, List.of(derived), MemorySaving.LITTLE, 0), derived);
        }
    }

    void compareSetup() {
        try (ProvingKey own = setUp(device)) {
            require(own.srs().memory().mismatch(key.srs().memory()) < 0, "the SRS differs from the CPU's");
        }
    }

    @Override
    public void close() {
        key.close();
    }

    private Prover start(Device on) {
        return on.start(List.of(key), ProverOptions.defaults());
    }

    private void compareProofs(Prover prover, ProvingKey with) {
        List<Proof> proofs = prove(prover, with);
        require(proofs.equals(expectedProofs.get()), "a proof differs from the CPU's");
        verify(proofs);
    }

    private void verify(List<Proof> proofs) {
        Verifier verifier = new Verifier(key.srs().vk());
        for (int i = 0; i < proofs.size(); i++) {
            require(verifier.verify(proofs.get(i), assignments.get(i).inputs()), "a proof is not valid");
        }
    }

    /** Closes the prover. */
    private List<Proof> prove(Prover prover, ProvingKey with) {
        try (prover) {
            List<CompletableFuture<PartitionProof>> queued = IntStream.range(0, assignments.size())
                    .mapToObj(i -> prover.submit(with, assignments.get(i), blinding(i)))
                    .toList();
            return queued.stream().map(partition -> partition.join().proof()).toList();
        }
    }

    /** Most have r = 0, as a node's do. The others make some batches sum over b_g1. */
    private Blinding blinding(int proof) {
        Blinding full = secrets.blinding();
        return proof % 7 == 0 ? full : new Blinding(Fr.ZERO, full.s(), full.r());
    }

    private ProvingKey setUp(Device on) {
        return TestSetup.generate(circuit, secrets, on, Placement.FIRST_TOUCH, Progress.NONE);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new DeviceException(otherwise);
        }
    }
}
