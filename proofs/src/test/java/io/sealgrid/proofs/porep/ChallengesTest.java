package io.sealgrid.proofs.porep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.testing.SharedFiles;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChallengesTest {
    @Test
    void syntheticChallengesMatchThePublishedVector() {
        JsonNode vector = SharedFiles.json("public-data/synthetic-challenges.json");
        Fr replicaId = Fr.of(vector.get("replica_id").asLong());
        Fr commR = Fr.of(vector.get("comm_r").asLong());
        Randomness seed = new Randomness(vector.get("randomness").asText());

        Challenges pool = Challenges.syntheticPool(vector.get("sector_nodes").asLong(), replicaId, commR);
        assertStartsWith(pool, vector.get("synth"));
        assertStartsWith(Challenges.synthetic(pool, vector.get("synth").size(), replicaId, seed), vector.get("porep"));
    }

    private static void assertStartsWith(Challenges challenges, JsonNode expected) {
        List<Long> nodes = expected.valueStream().map(JsonNode::asLong).toList();
        assertThat(IntStream.range(0, nodes.size()).mapToLong(challenges::node))
                .isNotEmpty()
                .containsExactlyElementsOf(nodes);
    }
}
