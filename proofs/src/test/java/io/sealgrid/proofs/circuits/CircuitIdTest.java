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
import org.junit.jupiter.params.provider.CsvSource;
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

    @ParameterizedTest
    @CsvSource(textBlock = """
            porep-32GiB,   porep-32g PoRep-32GB porep_32Gi porep32g seal-32G porep-c2-32g 32GiB-porep porep-34359738368
            window-64GiB,  wpost-64g wdpost-64GiB window-post-64g WindowPoSt:64G
            winning-2KiB,  winning-2k winning-post-2KB wnpost-2048
            snap-512MiB,   snap-512m snap-deals-512MiB snapdeals-512M update-512MB snap-update-512m
            """)
    void theUsualSpellingsNameTheSameCircuit(String name, String spellings) {
        assertThat(spellings.split(" ")).allSatisfy(spelling -> {
            assertThat(CircuitId.parse(spelling)).hasToString(name);
            assertThat(CircuitId.parseAll(spelling)).containsExactly(CircuitId.parse(name));
        });
    }

    @Test
    void aSizeAloneIsAllItsCircuitsWhereSeveralMayBeNamed() {
        assertThat(CircuitId.parseAll("32 GB")).hasToString("[porep-32GiB, window-32GiB, winning-32GiB, snap-32GiB]");
        assertThatThrownBy(() -> CircuitId.parse("32GiB")).hasMessageContaining("is a size; name one of porep-32GiB, ");
        assertThatThrownBy(() -> CircuitId.parseAll("post\033-32g")).hasMessageContainingAll("post?-32g", "snap-64GiB");
    }

    @Test
    void anUnknownNameIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> CircuitId.parse("porep-1GiB"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("porep-1GiB", "porep-32GiB");
    }
}
