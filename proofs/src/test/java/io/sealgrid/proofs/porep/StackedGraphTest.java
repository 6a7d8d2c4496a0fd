package io.sealgrid.proofs.porep;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.sector.SectorSize;
import io.sealgrid.proofs.testing.SharedFiles;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StackedGraphTest {
    @ParameterizedTest
    @ValueSource(strings = {"StackedDrg2KiBV1", "StackedDrg2KiBV1_1", "StackedDrg8MiBV1", "StackedDrg8MiBV1_1"})
    void theWholeParentTableHasAPublishedDigest(String name) {
        SealProof proof = SealProof.ofName(name);
        List<String> published = SharedFiles.json("public-data/parent_cache.json")
                .valueStream()
                .filter(table ->
                        table.get("sector_size").asLong() == proof.size().bytes())
                .map(table -> table.get("digest").asText())
                .toList();

        StackedGraph graph = new StackedGraph(proof);
        Hasher table = Hashing.sha256().newHasher();
        for (long node = 0; node < proof.size().nodes(); node++) {
            for (long parent : graph.parents(node)) {
                table.putInt((int) parent);
            }
        }
        assertThat(table.hash().toString()).isIn(published);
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
