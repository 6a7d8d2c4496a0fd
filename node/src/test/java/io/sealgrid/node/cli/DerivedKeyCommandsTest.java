package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.derived.DerivedDraft;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.Stage;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The transforms take the CPU a minute even for this circuit, so deriving goes on from a draft that lacks only its check. */
@Timeout(300)
class DerivedKeyCommandsTest {
    private static final CircuitId CIRCUIT = CircuitId.parse("window-2KiB");

    @TempDir
    static Path derived;

    private static Path params;
    private static Path file;
    private static Run deriving;

    private final List<KeyLayout> used = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @BeforeAll
    static void derive() {
        params = RealParameters.folder(CIRCUIT.toString());
        DerivedFile target = new ParameterFolder(params, true).derivedFile(CIRCUIT, derived);
        file = target.path();
        try (ProvingKey key = TestSetup.generate(
                        new KeyLayout(CIRCUIT.compile(), true, false),
                        KeySources.TEST_KEY,
                        new CpuDevice(),
                        Placement.FIRST_TOUCH,
                        Progress.NONE);
                DerivedDraft draft = DerivedDraft.open(target, _ -> _ -> {})) {
            draft.save(Stage.BASIS, key.srs().points(Section.H));
            draft.save(Stage.C_TERMS, key.srs().points(Section.L));
        }
        deriving = deriveInto(derived);
    }

    @Test
    void derivingGoesOnFromADraftAndThenKeepsTheKey() {
        assertThat(deriving.out()).as(deriving.err()).isEqualTo(file + "\n");
        assertThat(deriving.err())
                .containsPattern("checking what an earlier run has saved: done in [0-9.]+ s")
                .containsPattern("step 3 of 3: checking: done in [0-9.]+ s")
                .contains("going on with the key of window-2KiB")
                .doesNotContain("step 1", "step 2");
        assertThat(derived.toFile().list()).containsExactly("window-2KiB.test.derived");

        assertThat(deriveInto(derived).err()).contains("derived already");
    }

    @Test
    void checkingOnlyLooks() {
        Run absent = Run.of(
                "params", "derive", CIRCUIT, "--check", "--params", params, "--test-params", "--derived", folder);
        Run there = Run.of(
                "params", "derive", CIRCUIT, "--check", "--params", params, "--test-params", "--derived", derived);

        assertThat(List.of(absent.status(), there.status())).containsExactly(1, 0);
        assertThat(absent.out()).isEqualTo(folder.resolve(file.getFileName()) + "\n");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderThatCannotBeMadeIsNamedAtOnce() throws IOException {
        Run run = deriveInto(Files.createFile(folder.resolve("plain")));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("cannot write the derived key", "plain: it is not a folder; ");
    }

    @Test
    void aKeyBehindALinkGrowsAtItsTarget(@TempDir Path disk) throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve(file.getFileName()), disk.resolve("key"));

        try (DerivedDraft draft =
                DerivedDraft.open(new ParameterFolder(params, true).derivedFile(CIRCUIT, folder), _ -> _ -> {})) {
            assertThat(disk.toFile().list()).containsExactly("key.part");
            draft.publish();
        }

        assertThat(link).isSymbolicLink();
        assertThat(disk.toFile().list()).containsExactly("key");
    }

    @Test
    void aDeadLinkIsNotTakenForNoKey() throws IOException {
        Path target = folder.resolve("unmounted/keys");
        Path deadFolder = Files.createSymbolicLink(folder.resolve("dead"), target);
        Files.createSymbolicLink(folder.resolve(file.getFileName()), target);
        String words = "is a link to " + target + ", which is missing; mount";

        for (Path keys : List.of(folder, deadFolder)) {
            assertThat(deriveInto(keys).err()).contains("cannot write the derived key", words);
            assertThat(simulated(keys, "doctor", "--circuits", CIRCUIT).out()).contains("warn derived: ", words);
        }
    }

    @Test
    void proveUsesTheKeyThatASettingPointsTo() throws IOException {
        simulated(derived, "prove", ReferenceFiles.writeJob("window-2KiB", folder));

        assertThat(used).containsExactly(new KeyLayout(CIRCUIT.compile(), true, false));
    }

    @Test
    void aDamagedKeyIsPassedOver() throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 1] ^= 1;
        Files.write(folder.resolve(file.getFileName()), bytes);

        JsonNode report = new ObjectMapper()
                .readTree(simulated(folder, "bench", CIRCUIT, "--json").out());

        assertThat(used).containsOnly(KeyLayout.withoutB1(CIRCUIT.compile()));
        assertThat(report.required("key").asText()).isEqualTo("test parameter files, not derived");
    }

    @Test
    void benchWithoutAJobProvesEveryPartitionAndSaysWhatItUsed() {
        Run run = simulated(derived, "bench", CIRCUIT, "--sectors=2");

        assertThat(used).hasSize(1 + 1 + 2);
        assertThat(run.out())
                .contains(
                        "job: a bundled partition; no file is parsed",
                        "key: test parameter files, with their derived key");
    }

    @Test
    void theDoctorTellsASoundKeyFromAForeignOneAndNeverFailsForEither() throws IOException {
        Files.write(folder.resolve(file.getFileName()), new byte[5000]);

        assertThat(simulated(derived, "doctor", "--circuits", CIRCUIT).out())
                .contains("ok   derived: window-2KiB uses " + file);
        assertThat(simulated(folder, "doctor", "--circuits", CIRCUIT).out())
                .containsPattern(
                        "warn derived: cannot use .* another kind of file.*\n +fix: .*params derive window-2KiB");
    }

    @Test
    void theDoctorSaysWhatAFullSizeCircuitWouldGain() {
        ReferenceFiles.writeVerifyingKey("snap-32GiB", folder);

        assertThat(Run.of(
                                "doctor",
                                "--circuits=snap-32GiB",
                                "--skip=devices,memory,params",
                                "--params",
                                folder,
                                "--test-params",
                                "--derived",
                                folder)
                        .out())
                .contains("warn derived: there is no", "skips over half of its largest MSM", "14.5 GiB of disk");
    }

    @Test
    void onlyAKeyInMemoryIsDerivedFromSecrets() {
        Run run = Run.of("bench", CIRCUIT, "--derived-from-secrets", "--params", params);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("does not go with --params");
    }

    private static Run deriveInto(Path target) {
        return Run.of(
                "params", "derive", CIRCUIT, "--params", params, "--test-params", "--derived", target, "--devices=cpu");
    }

    private Run simulated(Path keys, Object... args) {
        ForgingDevice device = new ForgingDevice("GPU-0", 3);
        device.onPartition(partition -> {
            used.add(KeyLayout.of(partition.key()));
            partition.solveAndProve();
        });
        Run run = Run.on(
                _ -> List.of(device),
                Map.of("SEALGRID_DERIVED", keys.toString()),
                Stream.concat(Stream.of(args), Stream.of("--params", params, "--test-params"))
                        .toArray());
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }
}
