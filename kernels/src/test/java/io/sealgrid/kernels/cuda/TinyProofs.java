package io.sealgrid.kernels.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Keys and proofs that take the emulated GPU a moment. */
final class TinyProofs {
    private static final TestKey SECRETS = TestKey.fromLabel("faults");
    static final ProvingKey SMALL = key(8);
    static final ProvingKey LARGE = key(64);

    private TinyProofs() {}

    private static ProvingKey key(int bits) {
        CircuitBuilder circuit = new CircuitBuilder();
        Numbers.inputBits(circuit, bits);
        Numbers.input(circuit);
        return TestSetup.generate(
                circuit.build("bits-" + bits), SECRETS, new CpuDevice(), Placement.FIRST_TOUCH, Progress.NONE);
    }

    static CompletableFuture<PartitionProof> submit(Prover prover, ProvingKey key, int value) {
        return prover.submit(key, new Assignment(inputs(value), List.of()), SECRETS.blinding());
    }

    static void assertValid(ProvingKey key, int value, CompletableFuture<PartitionProof> proof) {
        assertThat(new Verifier(key.srs().vk()).verify(proof.join().proof(), inputs(value)))
                .isTrue();
    }

    private static List<Fr> inputs(int value) {
        return List.of(Fr.of(value), Fr.hash("input " + value));
    }
}
