package io.sealgrid.proofs.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PointCodecTest {
    private static final BigInteger P = new BigInteger(
            "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab", 16);

    @ParameterizedTest
    @EnumSource
    void decodesWhatTheLibraryEncodes(Group group) {
        for (int i = 0; i < 20; i++) {
            Point point = group.generator().times(Fr.hash("point " + i));
            assertThat(decode(group, point.toUncompressed())).isEqualTo(point);
        }
        // Its x is tiny, which takes the unusual path.
        Point unusual = BadPoints.outsideSubgroup(group);
        assertThat(decode(group, unusual.toUncompressed())).isEqualTo(unusual);
    }

    @ParameterizedTest
    @EnumSource
    void refusesAPointWithAnyBitChanged(Group group) {
        for (int bit = 0; bit < 8 * group.affineBytes(); bit++) {
            byte[] encoded = group.generator().toUncompressed();
            encoded[bit / 8] ^= (byte) (1 << bit % 8);
            assertThatThrownBy(() -> decode(group, encoded))
                    .as("bit %d", bit)
                    .isInstanceOf(InvalidInputException.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesTheIdentityAndAHoleInTheFile(Group group) {
        assertThatThrownBy(() -> decode(group, group.identity().toUncompressed()))
                .hasMessage("point 7 is the identity");
        assertThatThrownBy(() -> decode(group, new byte[group.affineBytes()])).hasMessageStartingWith("point 7 is");
    }

    @ParameterizedTest
    @EnumSource
    void refusesACoordinateThatIsNotReduced(Group group) {
        for (int at = 0; at < group.affineBytes(); at += 48) {
            byte[] encoded = group.generator().toUncompressed();
            byte[] unreduced = new BigInteger(Arrays.copyOfRange(encoded, at, at + 48))
                    .add(P)
                    .toByteArray();
            System.arraycopy(unreduced, 0, encoded, at, 48);
            assertThatThrownBy(() -> decode(group, encoded)).hasMessage("point 7 is malformed");
        }
    }

    private static Point decode(Group group, byte[] encoded) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment point = arena.allocate(encoded.length, Long.BYTES);
            PointCodec.decode(group, arena.allocateFrom(JAVA_BYTE, encoded), point, 7);
            return group.readAffine(point, 0);
        }
    }
}
