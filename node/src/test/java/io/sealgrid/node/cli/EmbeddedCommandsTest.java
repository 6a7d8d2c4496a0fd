package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands that start a node of their own, with parameter files of the real size and a simulated device. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EmbeddedCommandsTest {
    private final Path params = StandInParameters.folder();
    private final ForgingDevice device = new ForgingDevice("GPU-0", 3);

    @TempDir
    Path folder;

    @Test
    void proveGivesItsLimitsToTheDeviceAndClosesIt() throws IOException {
        Path job = ReferenceFiles.writeJob("sealed-2KiB-v1", folder);

        Run run =
                run("prove", job, "--params", params, "--test-params", "--device-memory=15GiB", "--witness-threads=3");

        assertValid(job, Files.writeString(folder.resolve("proof"), run.out()));
        assertThat(device.startedWith()).containsExactly(new ProverOptions(OptionalLong.of(15L << 30), 3));
        assertThat(device.events()).containsExactly("prover closed", "device closed");
    }

    @Test
    void theDemoProvesItsSectorWithTheParametersInTheCache() throws IOException {
        Path cached = Files.createDirectories(folder.resolve("sealgrid", "demo-params"));
        ParameterFolder files = new ParameterFolder(params, true);
        for (Path file : List.of(files.paramsFile(TestFarm.CIRCUIT), files.vkFile(TestFarm.CIRCUIT))) {
            Files.createSymbolicLink(cached.resolve(file.getFileName()), file);
        }

        Run run = run("demo");

        assertThat(run.err()).contains("sector 1 of f01000", "proved and verified");
        assertValid(
                ReferenceFiles.writeJob("sealed-2KiB", folder), Files.writeString(folder.resolve("proof"), run.out()));
    }

    @Test
    void benchWritesItsReportItsTraceAndItsLastProof() throws IOException {
        Path job = ReferenceFiles.writeJob("sealed-2KiB", folder);
        Path trace = folder.resolve("trace.json");
        Path proof = folder.resolve("proof");

        Run run = run(
                "bench",
                "porep-2KiB",
                job,
                "--params=" + params,
                "--test-params",
                "--json",
                "--sectors=2",
                "--trace=" + trace,
                "--proof=" + proof);

        JsonNode report = new ObjectMapper().readTree(run.out());
        assertThat(report.required("sectors")).hasSize(2);
        assertThat(report.required("peak_rss_gib").asDouble())
                .as("the SRS alone")
                .isGreaterThan(1);
        assertThat(new ObjectMapper().readTree(trace.toFile()).findValuesAsText("name"))
                .contains("device GPU-0", "cpu 01", "copy 01", "kernel 01");
        assertValid(job, proof);
    }

    @Test
    void generateLeavesTheFilesOfAnotherSetupAlone() {
        Run run = Run.of(
                "params", "generate", "porep-2KiB", "--devices=cpu", "--params", params, "--insecure-label=other");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("another setup");
    }

    private Run run(Object... args) {
        Run run = Run.on(_ -> List.of(device), Map.of("XDG_CACHE_HOME", folder.toString()), args);
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    private void assertValid(Path job, Path proof) {
        assertThat(Run.of("verify", job, proof, "--params", params, "--test-params")
                        .out())
                .isEqualTo("valid\n");
    }
}
