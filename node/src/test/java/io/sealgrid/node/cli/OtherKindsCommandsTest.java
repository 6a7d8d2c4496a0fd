package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on PoSt and SnapDeals jobs. */
class OtherKindsCommandsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "window-2KiB-three-partitions-v1, '\"StackedDrgWindow2KiBV1\",\"miner\":\"f01000\",\"partitions\":3'",
        "winning-2KiB, StackedDrgWinning2KiBV1",
        "snap-2KiB, '\"partitions\":1,\"comm_r_old\":\"d6a14d4a'"
    })
    void checkWitnessAndVerifyAgreeWithTheReference(String name, String summary) throws IOException {
        Path job = ReferenceFiles.writeJob(name, folder);
        List<ReferenceFiles.PartitionAnswer> answers = ReferenceFiles.jobAnswers(name);
        ReferenceFiles.writeVerifyingKey(answers.getFirst().circuit(), folder);
        Path proof = Files.writeString(
                folder.resolve("proof"),
                answers.stream().map(ReferenceFiles.PartitionAnswer::proof).collect(Collectors.joining()));

        assertThat(JSON.readTree(Run.of("check", job).out()).toString()).contains(summary);
        assertThat(Run.of("witness", job, "--partition", answers.getLast().partition())
                        .out())
                .contains(answers.getLast().witnessFingerprint());
        assertThat(Run.of("verify", job, proof, "--params", folder, "--test-params")
                        .out())
                .isEqualTo("valid\n");
    }

    @Test
    void aWindowPoStIsProvedOnTheCpuAndItsBadSectorsAreAllNamed() throws IOException {
        Path good = ReferenceFiles.writeJob("window-2KiB-padded", folder);
        JsonNode request = JSON.readTree(ReferenceFiles.job("window-2KiB-three-partitions"));
        ArrayNode proofs = (ArrayNode) request.required("vanilla_proofs");
        JsonNode sectors = JSON.readTree(Run.reading(JSON.writeValueAsBytes(request), "check", "-")
                        .out())
                .required("sectors");
        for (int sector : new int[] {1, 4}) {
            byte[] proof = proofs.get(sector).binaryValue();
            proof[200] ^= 1;
            proofs.set(sector, proof);
        }
        Path bad = Files.write(folder.resolve("bad.json"), JSON.writeValueAsBytes(request));
        Path params = RealParameters.folder("window-2KiB");

        Run run = Run.of("prove", good, bad, "--params", params, "--test-params", "--devices=cpu", "--at-once=1");

        Path proof = Files.writeString(folder.resolve("proof"), run.out());
        assertThat(Run.of("verify", good, proof, "--params", params, "--test-params")
                        .out())
                .isEqualTo("valid\n");
        for (Run refused : List.of(run, Run.of("check", bad), Run.of("witness", bad))) {
            assertThat(refused.status()).isEqualTo(2);
            assertThat(refused.err())
                    .contains("bad.json: bad vanilla proofs in 2 of 5 sectors: %s, %s."
                            .formatted(sectors.get(1), sectors.get(4)));
        }
    }
}
