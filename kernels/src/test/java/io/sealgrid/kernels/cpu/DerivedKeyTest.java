package io.sealgrid.kernels.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.Poseidon;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key's layout changes the work, and never the proof. */
class DerivedKeyTest {
    private static final TestKey SECRETS = TestKey.fromLabel("derived");
    private static final Blinding WITHOUT_R = new Blinding(Fr.ZERO, Fr.of(5), Fr.of(7));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLayoutGivesTheSameProof(boolean mostlyBits) {
        CircuitBuilder builder = new CircuitBuilder();
        if (mostlyBits) {
            Numbers.inputBits(builder, 40);
        } else {
            Poseidon.hash(builder, List.of(Numbers.input(builder), Num.ONE));
        }
        Numbers.input(builder);
        Circuit circuit = builder.build("sample");
        Assignment assignment = new Assignment(List.of(Fr.of(0x12345678abL), Fr.hash("input")), List.of());

        assertThat(RowShift.of(circuit).count()).isEqualTo(mostlyBits ? 40 : 0);
        assertThat(prove(new KeyLayout(circuit, true, true), assignment, SECRETS.blinding()))
                .isEqualTo(prove(KeyLayout.whole(circuit), assignment, SECRETS.blinding()));
        assertThat(prove(new KeyLayout(circuit, true, false), assignment, WITHOUT_R))
                .isEqualTo(prove(KeyLayout.withoutB1(circuit), assignment, WITHOUT_R))
                .isEqualTo(prove(KeyLayout.whole(circuit), assignment, WITHOUT_R));
        assertThatThrownBy(() -> prove(KeyLayout.withoutB1(circuit), assignment, SECRETS.blinding()))
                .hasMessageContaining("needs a key with b_g1");
    }

    private static Proof prove(KeyLayout layout, Assignment assignment, Blinding blinding) {
        CpuDevice device = new CpuDevice();
        try (ProvingKey key = TestSetup.generate(layout, SECRETS, device, Placement.FIRST_TOUCH, Progress.NONE);
                Prover prover = device.start(List.of(key), ProverOptions.defaults())) {
            Proof proof = prover.submit(key, assignment, blinding).join().proof();
            assertThat(new Verifier(key.srs().vk()).verify(proof, assignment.inputs()))
                    .isTrue();
            return proof;
        }
    }
}
