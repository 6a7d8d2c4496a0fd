package io.sealgrid.proofs.porep;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackedGraphTest {
    /** From storage-proofs-porep/parent_cache.json of github.com/filecoin-project/rust-fil-proofs, commit 87348a7. */
    @ParameterizedTest
    @CsvSource({
        "StackedDrg2KiBV1, 3da49221e2ed55371b86d0bf3d6526fcf128af61bed904f966428db1b531750d",
        "StackedDrg2KiBV1_1, 840057702eea7652cf97e04306c30fe57174714d90de156a25eddd6075c25b97",
        "StackedDrg8MiBV1_1, 03cd13565ded97c240a5f52e54295ad127bd0461b57904cb3a4d79b097bbecab",
        "StackedDrg8MiBV1, a76604f2f59f2744c7151653bbb1d8596b6b57d295e6fa6c1f0c41d725b502ce"
    })
    void theWholeParentTableHasItsPublishedDigest(String name, String published) {
        SealProof proof = SealProof.ofName(name);
        StackedGraph graph = new StackedGraph(proof);
        Hasher table = Hashing.sha256().newHasher();
        for (long node = 0; node < proof.size().nodes(); node++) {
            for (long parent : graph.parents(node)) {
                table.putInt((int) parent);
            }
        }
        assertThat(table.hash().toString()).isEqualTo(published);
    }

    @Property
    void drgParentsComeEarlierAndExpanderParentsLieInTheSector(
            @ForAll SealProof.Version version, @ForAll @LongRange(min = 1, max = (1L << 31) - 1) long node) {
        long[] parents = new StackedGraph(new SealProof(version, SectorSize.GIB_64)).parents(node);

        assertThat(Arrays.stream(parents, 0, StackedGraph.DRG_DEGREE))
                .contains(node - 1)
                .allMatch(parent -> parent >= 0 && parent < node);
        assertThat(Arrays.stream(parents)).allMatch(parent -> parent >= 0 && parent < SectorSize.GIB_64.nodes());
    }
}
