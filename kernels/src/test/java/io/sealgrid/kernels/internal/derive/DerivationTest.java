package io.sealgrid.kernels.internal.derive;

import static io.sealgrid.proofs.curve.Group.G1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.gadgets.Arithmetic;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.derived.DerivedDraft;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.KeyOrigin;
import io.sealgrid.proofs.internal.derived.SourceKey;
import io.sealgrid.proofs.internal.derived.Stage;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A test key's secrets give in closed form the points that deriving must give. */
class DerivationTest {
    private static final TestKey SECRETS = TestKey.fromLabel("derivation");
    private static final CpuDevice CPU = new CpuDevice();
    private static final PointMath MATH = CPU.openPointMath(ProverOptions.defaults());
    private static final Circuit SMALL = circuit(4, 2);

    @TempDir
    Path folder;

    private record Source(ProvingKey key) implements SourceKey {
        @Override
        public KeyOrigin origin() {
            return new KeyOrigin(key.circuit(), KeyOrigin.TEST, "vk");
        }

        @Override
        public void read(Section section, MemorySegment points, LongConsumer bytesDone) {
            assertThat(points.byteSize()).isEqualTo(key.srs().points(section).byteSize());
            bytesDone.accept(points.copyFrom(key.srs().points(section)).byteSize());
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1, 64", "0, 9, 3", "4, 2, 1", "20, 12, 7", "60, 30, 1000"})
    void itGivesThePointsThatTheSecretsGive(int bits, int products, int batch) {
        Circuit circuit = circuit(bits, products);
        assertThat(RowShift.of(circuit).count()).isEqualTo(bits);
        try (ProvingKey key = generate(KeyLayout.whole(circuit))) {
            derive(key, Progress.NONE, batch);
            assertRight(key);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2", "3, 3", "4, 4"})
    void aLaterRunBeginsWithTheStepThatWasStopped(int stopped, int first) {
        try (ProvingKey key = generate(KeyLayout.whole(SMALL))) {
            stopIn(stopped, key);
            assertThat(file(key).path()).doesNotExist();

            assertThat(firstStageOfFinishing(key)).startsWith("step " + first);
        }
    }

    /** The header, the basis and l. */
    @ParameterizedTest
    @CsvSource({"30, 1", "4100, 1", "-1, 2"})
    void whatIsDamagedInADraftIsMadeAgain(int offset, int first) throws IOException {
        try (ProvingKey key = generate(KeyLayout.whole(SMALL))) {
            stopIn(4, key);
            Path part = Path.of(file(key).path() + ".part");
            byte[] bytes = Files.readAllBytes(part);
            bytes[Math.floorMod(offset, bytes.length)] ^= 1;
            Files.write(part, bytes);

            assertThat(firstStageOfFinishing(key)).startsWith("step " + first);
        }
    }

    @Test
    void theCheckCatchesOneWrongPointAnywhere() {
        try (ProvingKey key = generate(KeyLayout.whole(SMALL));
                ProvingKey right = generate(new KeyLayout(SMALL, true, false))) {
            for (Section section : DerivedFile.SECTIONS) {
                MemorySegment points = right.srs().points(section);
                for (long i = 0; i < PointVectors.size(points); i++) {
                    var point = G1.readAffine(points, i);
                    point.plus(G1.generator()).writeAffine(points, i);
                    assertThatThrownBy(() -> checkOnly(key, right))
                            .isInstanceOf(DeviceException.class)
                            .hasMessageContaining("does not agree with its source");
                    assertThat(folder).isEmptyDirectory();
                    point.writeAffine(points, i);
                }
            }
            checkOnly(key, right);
            assertRight(key);
        }
    }

    /** The kept file is never written again: every later release loads it, and finds the points that it proves with. */
    @Test
    void aFileOfVersionOneStillLoads() throws IOException {
        try (ProvingKey key = generate(KeyLayout.whole(SMALL))) {
            Files.copy(
                    Path.of("src/test/resources/io/sealgrid/kernels/internal/derive/version-1.derived"),
                    file(key).path());

            assertRight(key);
        }
    }

    /** Instances share imports, have scaled terms, and use the constant. */
    private static Circuit circuit(int bits, int products) {
        CircuitBuilder builder = new CircuitBuilder();
        Num shared = Numbers.input(builder);
        Num value = shared;
        if (bits > 0) {
            List<Bit> digits = Numbers.inputBits(builder, bits);
            value = Arithmetic.times(builder, Numbers.pack(builder, digits), digits.getFirst());
        }
        for (int i = 0; i < products; i++) {
            value = Arithmetic.times(builder, Arithmetic.affine(builder, value, 3 + i % 2, -5), shared);
        }
        return builder.build("sample");
    }

    private static ProvingKey generate(KeyLayout layout) {
        return TestSetup.generate(layout, SECRETS, CPU, Placement.FIRST_TOUCH, Progress.NONE);
    }

    private DerivedFile file(ProvingKey key) {
        return new DerivedFile(folder.resolve("sample.derived"), new Source(key).origin());
    }

    private void derive(ProvingKey key, Progress progress, int batch) {
        try (DerivedDraft draft = DerivedDraft.open(file(key), _ -> _ -> {})) {
            Derivation.run(new Source(key), draft, MATH, progress, batch);
        }
    }

    private void stopIn(int step, ProvingKey key) {
        Progress stopping = (stage, _, _) -> {
            if (stage.startsWith("step " + step)) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            }
        };
        assertThatThrownBy(() -> derive(key, stopping, 8)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    private String firstStageOfFinishing(ProvingKey key) {
        List<String> stages = new ArrayList<>();
        derive(key, (stage, _, _) -> stages.add(stage), 8);
        assertRight(key);
        return stages.getFirst();
    }

    private void checkOnly(ProvingKey key, ProvingKey claimed) {
        try (DerivedDraft draft = DerivedDraft.open(file(key), _ -> _ -> {})) {
            draft.save(Stage.BASIS, claimed.srs().points(Section.H));
            draft.save(Stage.B_TERMS, claimed.srs().points(Section.L));
            Derivation.run(new Source(key), draft, MATH, Progress.NONE);
        }
    }

    private void assertRight(ProvingKey key) {
        KeyLayout layout = new KeyLayout(key.circuit(), true, false);
        try (ProvingKey expected = generate(layout);
                Arena arena = Arena.ofShared()) {
            MemorySegment found = arena.allocate(layout.bytes());
            file(key).read(section -> layout.slice(found, section), _ -> {});
            for (Section section : DerivedFile.SECTIONS) {
                assertThat(layout.slice(found, section).mismatch(expected.srs().points(section)))
                        .as("the first wrong byte of %s", section)
                        .isEqualTo(-1);
            }
        }
    }
}
