package io.sealgrid.proofs.groth16;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;

import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.nio.ByteBuffer;

/** The proof of one partition. */
public record Proof(Point a, Point b, Point c) {
    public static final int BYTES = 192;

    public Proof {
        checkArgument(a.group() == G1 && b.group() == G2 && c.group() == G1, "a proof lies in G1, G2, G1");
    }

    /**
     * Reads three compressed points.
     *
     * @throws InvalidInputException for a wrong length, or a point that is malformed, off the curve, outside the
     *     subgroup or the identity; the chain rejects all of these
     */
    public static Proof fromBytes(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new InvalidInputException("a partition's proof has " + BYTES + " bytes, not " + bytes.length);
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Proof(read(in, G1, "A"), read(in, G2, "B"), read(in, G1, "C"));
    }

    public byte[] toBytes() {
        return Bytes.concat(a.compress(), b.compress(), c.compress());
    }

    private static Point read(ByteBuffer in, Group group, String name) {
        byte[] encoded = new byte[group.coordinateBytes()];
        in.get(encoded);
        Point point;
        try {
            point = group.decompress(encoded);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(name + " of the proof: " + e.getMessage(), e);
        }
        if (point.isIdentity()) {
            throw new InvalidInputException(name + " of the proof: the point is the identity");
        }
        return point;
    }
}
