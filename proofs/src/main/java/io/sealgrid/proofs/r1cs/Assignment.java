package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.PackedElements;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * All that a circuit needs to work out one witness.
 *
 * @param inputs the public inputs, without the constant one
 * @param advice the private values that cannot be computed, in the order in which the circuit asks for them
 */
@Api
public record Assignment(List<Fr> inputs, List<Fr> advice) {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    public Assignment {
        inputs = List.copyOf(inputs);
        advice = PackedElements.copyOf(advice);
    }

    /** The two counts in 32 bits, then every element in 32 bytes, all little-endian. */
    public byte[] toBytes() {
        byte[] bytes = ByteBuffer.allocate(HEADER_BYTES + Fr.BYTES * (inputs.size() + advice.size()))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(inputs.size())
                .putInt(advice.size())
                .array();
        write(inputs, bytes, HEADER_BYTES);
        write(advice, bytes, HEADER_BYTES + Fr.BYTES * inputs.size());
        return bytes;
    }

    private static void write(List<Fr> values, byte[] bytes, int offset) {
        PackedElements.indexes(values.size()).forEach(i -> values.get(i).toBytes(bytes, offset + i * Fr.BYTES));
    }

    /** The inverse of {@link #toBytes}. */
    public static Assignment fromBytes(byte[] bytes) {
        if (bytes.length < HEADER_BYTES) {
            throw new InvalidInputException("the assignment is cut short");
        }
        ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long inputs = Integer.toUnsignedLong(header.getInt());
        long count = inputs + Integer.toUnsignedLong(header.getInt());
        if (bytes.length != HEADER_BYTES + Fr.BYTES * count) {
            throw new InvalidInputException(
                    "an assignment of %d values cannot have %d bytes".formatted(count, bytes.length));
        }
        PackedElements.indexes((int) count)
                .filter(i -> !Fr.isCanonical(bytes, HEADER_BYTES + i * Fr.BYTES))
                .findFirst()
                .ifPresent(i -> {
                    throw new InvalidInputException("value %d of the assignment is not a field element".formatted(i));
                });
        List<Fr> values = PackedElements.generate((int) count, i -> Fr.fromBytes(bytes, HEADER_BYTES + i * Fr.BYTES));
        return new Assignment(values.subList(0, (int) inputs), values.subList((int) inputs, values.size()));
    }
}
