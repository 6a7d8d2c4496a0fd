package io.sealgrid.proofs.groth16;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.curve.PointCodec;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The content of a {@code .vk} file: these points, uncompressed, with a big-endian 32-bit count before {@code ic}.
 *
 * @param ic a point for each input, the constant one first
 */
public record VerifyingKey(
        Point alphaG1, Point betaG1, Point betaG2, Point gammaG2, Point deltaG1, Point deltaG2, List<Point> ic) {
    /** The bytes before the points of {@code ic}; the last four are their count. */
    public static final int HEADER_BYTES = 3 * 96 + 3 * 192 + Integer.BYTES;

    public VerifyingKey {
        ic = List.copyOf(ic);
        checkArgument(!ic.isEmpty(), "ic lacks the point of the constant one");
    }

    /** The size of a key for so many inputs, the constant one included. */
    public static long bytes(long inputs) {
        return HEADER_BYTES + inputs * G1.affineBytes();
    }

    /**
     * Reads a whole {@code .vk} file.
     *
     * @throws InvalidInputException for a wrong length, or a point that is the identity or not in its group
     */
    public static VerifyingKey fromBytes(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        long inputs = bytes.length < HEADER_BYTES ? 0 : Integer.toUnsignedLong(in.getInt(HEADER_BYTES - Integer.BYTES));
        if (inputs == 0 || bytes.length != bytes(inputs)) {
            throw new InvalidInputException(bytes.length + " bytes are not a whole verifying key");
        }
        return new VerifyingKey(
                read(in, G1, "alpha_g1", 0),
                read(in, G1, "beta_g1", 0),
                read(in, G2, "beta_g2", 0),
                read(in, G2, "gamma_g2", 0),
                read(in, G1, "delta_g1", 0),
                read(in, G2, "delta_g2", 0),
                readIc(in));
    }

    public byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(bytes(ic.size())));
        List.of(alphaG1, betaG1, betaG2, gammaG2, deltaG1, deltaG2).forEach(point -> out.put(point.toUncompressed()));
        out.putInt(ic.size());
        ic.forEach(point -> out.put(point.toUncompressed()));
        return out.array();
    }

    /** In parallel, since a full Window PoSt has 25,840 points to check. */
    private static List<Point> readIc(ByteBuffer in) {
        int size = G1.affineBytes();
        return IntStream.range(0, in.getInt())
                .parallel()
                .mapToObj(i -> read(in.slice(HEADER_BYTES + i * size, size), G1, "ic", i))
                .toList();
    }

    private static Point read(ByteBuffer in, Group group, String section, int index) {
        byte[] encoded = new byte[group.affineBytes()];
        in.get(encoded);
        Point point;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment affine = arena.allocate(encoded.length, Long.BYTES);
            PointCodec.decode(group, arena.allocateFrom(JAVA_BYTE, encoded), affine, index);
            point = group.readAffine(affine, 0);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("section " + section + ": " + e.getMessage(), e);
        }
        if (!point.isInGroup()) {
            throw new InvalidInputException("section " + section + ": point " + index + " is outside the subgroup");
        }
        return point;
    }
}
