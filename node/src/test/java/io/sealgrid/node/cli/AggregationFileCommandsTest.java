package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import io.sealgrid.proofs.params.OfficialFiles;
import io.sealgrid.proofs.testing.LocalGateway;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code params} and {@code doctor} make of the {@code .srs} file. */
class AggregationFileCommandsTest {
    private static final String NAME = OfficialFiles.AGGREGATION.name();

    @TempDir
    Path folder;

    @Test
    void generateWritesFilecoinsFileAndKeepsAnotherSetups() {
        Run run = run("params", "generate", "--aggregation", "--max-proofs=128", "--insecure-label=test");
        Run other = run("params", "generate", "--aggregation", "--insecure-label=other");

        assertThat(run.out()).isEqualTo(folder.resolve(NAME) + "\n");
        assertThat(other.err()).contains("another setup's parameters");
        assertThat(folder.resolve(NAME)).hasBinaryContent(ReferenceFiles.bytes("keys/" + NAME));
        assertThat(run("params", "generate", "--insecure-label=test").err()).contains("name a circuit");
    }

    @Test
    void aMissingFileFailsOnlyTheCheckThatAsksForIt() {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);

        assertThat(run("params", "check", "--test-params").status()).isZero();
        assertThat(run("params", "check", "--test-params", "--aggregation").out())
                .containsPattern("FAIL aggregation: .*it is missing");
        assertThat(doctor()).contains("ok   params: there is no .srs file");
    }

    @Test
    void aFileThatIsThereIsListedAndChecked() throws IOException {
        Path file = ReferenceFiles.writeAggregationFile(folder);

        assertThat(run("params", "list").out()).containsPattern("aggregation +72.0 KiB +" + NAME);
        assertThat(run("params", "check", "--test-params")).isEqualTo(new Run(0, "ok aggregation\n", ""));
        assertThat(run("params", "check").out())
                .contains(
                        ReferenceFiles.json("answers/srs.json").at("/0/digest").asText(),
                        "not the official " + OfficialFiles.AGGREGATION.digest());

        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 1));
        assertThat(run("params", "check", "--test-params").out()).contains("FAIL aggregation", "cut short");
        assertThat(doctor()).containsPattern("warn params: .*cut short");
    }

    @Test
    void fetchAsksForThatFileAlone() throws IOException {
        try (LocalGateway server = new LocalGateway(request -> LocalGateway.range(new byte[9], request.from()))) {
            Run run = run("params", "fetch", "--aggregation", "--ipfs-gateway", server.url());

            assertThat(run.err()).contains("cannot fetch the .srs");
            assertThat(server.requests().stream().map(LocalGateway.Request::path))
                    .containsOnly("/ipfs/" + OfficialFiles.AGGREGATION.cid());
        }
    }

    private String doctor() {
        return run("doctor", "--test-params", "--skip=devices,memory,network").out();
    }

    private Run run(Object... arguments) {
        return Run.of(ObjectArrays.concat(arguments, "--params=" + folder));
    }
}
