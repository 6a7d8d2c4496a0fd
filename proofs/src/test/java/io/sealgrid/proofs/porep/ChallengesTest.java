package io.sealgrid.proofs.porep;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.sector.Randomness;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChallengesTest {
    /** From the tests of github.com/filecoin-project/rust-fil-proofs, commit 87348a7, stacked/vanilla/challenges.rs. */
    @Test
    void syntheticChallengesMatchThePublishedVector() {
        Fr replicaId = Fr.of(55);
        long[] synthetic = {
            178, 297, 869, 211, 875, 477, 94, 781, 124, 332, 856, 801, 176, 692, 429, 691, 290, 204, 986, 210, 973
        };

        Challenges pool = Challenges.syntheticPool(1024, replicaId, Fr.of(101));
        assertStartsWith(pool, synthetic);
        assertStartsWith(
                Challenges.synthetic(pool, synthetic.length, replicaId, new Randomness("01".repeat(32))),
                176,
                781,
                801,
                986,
                290,
                211,
                692,
                856,
                986,
                332);
    }

    private static void assertStartsWith(Challenges challenges, long... nodes) {
        assertThat(IntStream.range(0, nodes.length).mapToLong(challenges::node).toArray())
                .containsExactly(nodes);
    }
}
