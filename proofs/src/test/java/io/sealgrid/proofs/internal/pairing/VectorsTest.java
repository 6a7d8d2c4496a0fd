package io.sealgrid.proofs.internal.pairing;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorsTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 3", "9, 2", "37, 3"})
    void productsOverVectorsAreThoseOfTheExponents(int size, int threads) {
        List<Fr> p = scalars(size);
        List<Fr> other = scalars(size);
        List<Fr> q = scalars(size);
        Vectors vectors = new Vectors(new Workers(threads));

        assertThat(vectors.pairings(List.of(points(G1, p), points(G1, other)), points(G2, q)))
                .containsExactly(generator().pow(dot(p, q)), generator().pow(dot(other, q)));
        assertThat(vectors.combine(points(G2, p), q)).isEqualTo(G2.generator().times(dot(p, q)));
    }

    @Test
    void aValueSurvivesCompression() {
        Gt value = generator().pow(Fr.random(random));

        assertThat(Gt.decompress(value.compress())).isEqualTo(value);
        assertThat(value.times(value.inverse())).isEqualTo(generator().pow(Fr.ZERO));
    }

    @Test
    void bytesThatAreNoValueAreRefused() {
        byte[] changed = generator().compress();
        changed[0] ^= 1;
        byte[] tooLarge = new byte[Gt.COMPRESSED_BYTES];
        Arrays.fill(tooLarge, (byte) -1);

        assertThatThrownBy(() -> Gt.decompress(changed)).hasMessageContaining("outside the subgroup");
        assertThatThrownBy(() -> Gt.decompress(new byte[Gt.COMPRESSED_BYTES]))
                .hasMessageContaining("outside the subgroup");
        assertThatThrownBy(() -> Gt.decompress(tooLarge)).hasMessageContaining("malformed");
    }

    /** By blst's own Miller loop. */
    private static Gt generator() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(Gt.BYTES, Long.BYTES);
            MemorySegment p = BlstCalls.constant("blst_p1_affine_generator", G1.affineBytes());
            MemorySegment q = BlstCalls.constant("blst_p2_affine_generator", G2.affineBytes());
            BlstCalls.call("blst_miller_loop", value, q, p);
            return Gt.ofMillerValue(value);
        }
    }

    /** With zeros, which make the identity. */
    private List<Fr> scalars(int size) {
        return Stream.generate(() -> size > 1 && random.nextInt(5) == 0 ? Fr.ZERO : Fr.random(random))
                .limit(size)
                .toList();
    }

    private static List<Point> points(Group group, List<Fr> scalars) {
        return scalars.stream().map(group.generator()::times).toList();
    }

    private static Fr dot(List<Fr> p, List<Fr> q) {
        return IntStream.range(0, p.size())
                .mapToObj(i -> p.get(i).times(q.get(i)))
                .reduce(Fr.ZERO, Fr::plus);
    }
}
