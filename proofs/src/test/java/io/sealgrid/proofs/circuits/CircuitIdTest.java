package io.sealgrid.proofs.circuits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.CircuitShape;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CircuitIdTest {
    @ParameterizedTest
    @MethodSource("io.sealgrid.proofs.circuits.CircuitId#all")
    void everyCircuitIsTheOneOfTheTrustedSetup(CircuitId id) {
        JsonNode answer = ReferenceFiles.circuitAnswer(id.toString());
        CircuitShape expected = new CircuitShape(
                answer.get("constraints").asInt(),
                answer.get("inputs").asInt(),
                answer.get("aux").asInt(),
                answer.get("domain").asLong(),
                answer.get("a_points").asInt(),
                answer.get("b_points").asInt(),
                answer.get("nonzeros").valueStream().map(JsonNode::asLong).toList(),
                answer.get("fingerprints")
                        .valueStream()
                        .map(hex -> Fr.of(new BigInteger(hex.asText().substring(2), 16)))
                        .toList());

        assertThat(CircuitShape.of(CircuitId.parse(id.toString()).compile())).isEqualTo(expected);
    }

    @Test
    void anUnknownNameIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> CircuitId.parse("porep-1GiB"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("porep-1GiB", "porep-32GiB");
    }
}
