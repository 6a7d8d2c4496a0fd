package io.sealgrid.proofs.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The values of all of a circuit's variables, packed, in memory that the caller owns.
 *
 * @param bits one bit for every variable, least significant first; 0 for a field variable
 * @param fields the field variables in order, in Montgomery form
 */
public record Witness(Circuit circuit, MemorySegment bits, MemorySegment fields) {
    /** A multiple of 32. */
    public static long bitBytes(Circuit circuit) {
        return (long) Math.ceilDiv(circuit.variables(), Byte.SIZE * Fr.BYTES) * Fr.BYTES;
    }

    /** Bits and fields together. */
    public static long bytes(Circuit circuit) {
        return bitBytes(circuit) + (long) circuit.fields().size() * Fr.BYTES;
    }

    public static Witness allocate(Circuit circuit, Arena arena) {
        return in(circuit, arena.allocate(bytes(circuit), Fr.BYTES));
    }

    /** Lays the bits, and then the fields, at the start of some memory. */
    public static Witness in(Circuit circuit, MemorySegment memory) {
        long bitBytes = bitBytes(circuit);
        return new Witness(circuit, memory.asSlice(0, bitBytes), memory.asSlice(bitBytes, bytes(circuit) - bitBytes));
    }

    public Fr value(int variable) {
        if (circuit.fields().contains(variable)) {
            return Fr.read(fields, circuit.fields().rank(variable));
        }
        return bit(variable) == 0 ? Fr.ZERO : Fr.ONE;
    }

    long bit(int variable) {
        return bits.getAtIndex(JAVA_LONG, variable / Long.SIZE) >>> variable & 1;
    }
}
