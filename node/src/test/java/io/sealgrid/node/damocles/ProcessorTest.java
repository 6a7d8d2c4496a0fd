package io.sealgrid.node.damocles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.primitives.Bytes;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ProcessorTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void everyLineWithAnIdGetsOneAnswerWhateverComesBeforeIt(@TempDir Path params) throws Exception {
        String good = task("sealed-2KiB", 1000);
        String input = String.join(
                "\n",
                "{\"id\":1,\"task\":" + good.substring(0, good.length() / 2),
                "not a request",
                "",
                "{\"id\":2,\"task\":" + task("sealed-2KiB-ni", 1000) + "}",
                "{\"id\":3,\"task\":" + task("sealed-2KiB", 7) + "}",
                "{\"id\":18446744073709551615,\"task\":" + good + "}\r",
                "{\"task\":" + good + ",\"id\":5}");
        StringWriter out = new StringWriter();
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        ReferenceFiles.writeAggregationFile(params);

        try (Node node = Node.start(TestFarm.plan(
                        TestFarm::embedded,
                        (circuit, _) -> TestFarm.hollowKey(circuit),
                        TestFarm::randomBlinding,
                        new ForgingDevice("GPU-0", 3)));
                ProofClient client = TestFarm.attach(node.instanceName(), params)) {
            new Processor(new PrintWriter(out), client::submit).serve(new ByteArrayInputStream(input.getBytes(UTF_8)));
        }

        List<String> lines = out.toString().lines().toList();
        assertThat(lines).hasSize(6).startsWith("c2 processor ready");
        Map<String, JsonNode> answers = new HashMap<>();
        for (String line : lines.subList(1, lines.size())) {
            answers.put(JSON.readTree(line).required("id").asText(), JSON.readTree(line));
        }
        Map.of("1", "cut short", "3", "wrong miner")
                .forEach((id, cause) ->
                        assertThat(String.valueOf(answers.get(id))).contains(cause, "\"output\":null"));
        for (String id : List.of("18446744073709551615", "5")) {
            assertValid(Objects.requireNonNull(answers.get(id)));
        }
        byte[] aggregate = Bytes.toArray(Objects.requireNonNull(answers.get("2"))
                .at("/output/proof")
                .valueStream()
                .map(JsonNode::asInt)
                .toList());
        assertThat(new Aggregator(params, true).verify(ReferenceFiles.batch("sealed-2KiB-ni"), aggregate))
                .isTrue();
    }

    private static void assertValid(JsonNode answer) {
        assertThat(answer.required("err_msg").isNull()).isTrue();
        List<Integer> bytes =
                answer.at("/output/proof").valueStream().map(JsonNode::asInt).toList();
        assertThat(bytes).allMatch(value -> value >= 0 && value < 256);
        assertThat(new Verifier(VerifyingKey.fromBytes(ReferenceFiles.verifyingKey("porep-2KiB")))
                        .verify(
                                Proof.fromBytes(Bytes.toArray(bytes)),
                                TestFarm.sector("sealed-2KiB").publicInputs(0)))
                .isTrue();
    }

    private static String task(String job, long miner) throws IOException {
        byte[] output =
                JSON.readTree(ReferenceFiles.job(job)).required("Phase1Out").binaryValue();
        List<Integer> proverId = Bytes.asList(new MinerId(miner).proverId()).stream()
                .map(Byte::toUnsignedInt)
                .toList();
        return "{\"c1out\":%s,\"prover_id\":%s,\"sector_id\":1,\"miner_id\":%d}"
                .formatted(new String(output, UTF_8), proverId, miner);
    }
}
