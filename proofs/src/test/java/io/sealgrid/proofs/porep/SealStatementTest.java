package io.sealgrid.proofs.porep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Fingerprints;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SealStatementTest {
    private static final JsonNode ANSWERS = ReferenceFiles.json("answers/seal-inputs.json");

    @ParameterizedTest
    @MethodSource("io.sealgrid.proofs.porep.SealProof#all")
    void derivesFilecoinsPublicInputsForEveryPartition(SealProof proof) {
        JsonNode answer = ANSWERS.get(proof.number());
        assertThat(SealProof.ofName(answer.get("name").asText())).isEqualTo(proof);
        assertThat(SealProof.ofNumber(answer.get("registered_proof").asInt())).isEqualTo(proof);

        SealStatement statement = new SealStatement(
                proof,
                new MinerId(answer.get("miner").asLong()),
                answer.get("sector").asLong(),
                element(answer.get("comm_r")),
                element(answer.get("comm_d")),
                new Randomness(answer.get("ticket").asText()),
                new Randomness(answer.get("seed").asText()));

        assertThat(IntStream.range(0, proof.partitions())
                        .mapToObj(k ->
                                Fingerprints.ofInputs(statement.publicInputs(k)).toString()))
                .containsExactlyElementsOf(answer.get("input_fingerprints")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList());
    }

    private static Fr element(JsonNode hex) {
        return Fr.fromBytes(HexFormat.of().parseHex(hex.asText()), 0);
    }
}
