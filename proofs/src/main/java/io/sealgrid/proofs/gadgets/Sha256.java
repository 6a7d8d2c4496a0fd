package io.sealgrid.proofs.gadgets;

import com.google.common.collect.Lists;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** SHA-256 in a circuit. Messages and digests are lists of bits in SHA-256's order: each byte from its top bit. */
public final class Sha256 {
    private static final int BLOCK_BITS = 512;

    private Sha256() {}

    public static List<Bit> digest(CircuitBuilder circuit, List<Bit> message) {
        List<Bit> padded = new ArrayList<>(message);
        padded.add(Bit.TRUE);
        padded.addAll(Collections.nCopies(Math.floorMod(-padded.size() - Long.SIZE, BLOCK_BITS), Bit.FALSE));
        padded.addAll(Bit.of(message.size(), Long.SIZE).reversed());

        List<Bit> state = Sha256Block.initialState();
        for (List<Bit> block : Lists.partition(padded, BLOCK_BITS)) {
            List<Bit> arguments = new ArrayList<>(state);
            arguments.addAll(reverseEach(Word.BITS, block));
            state = circuit.call(new Sha256Block(), Wires.ofBits(arguments)).bits();
        }
        return reverseEach(Word.BITS, state);
    }

    /** The digest as Filecoin stores it: a little-endian number with its top two bits cleared. */
    public static Num digestToField(CircuitBuilder circuit, List<Bit> message) {
        return Numbers.pack(
                circuit, reverseEach(Byte.SIZE, digest(circuit, message)).subList(0, Fr.BITS - 1));
    }

    /** The 32 little-endian bytes of a variable, ready to be hashed. */
    public static List<Bit> bytesOf(CircuitBuilder circuit, Num num) {
        List<Bit> bits = new ArrayList<>(Numbers.unpack(circuit, num));
        bits.add(Bit.FALSE);
        return reverseEach(Byte.SIZE, bits);
    }

    private static List<Bit> reverseEach(int groupSize, List<Bit> bits) {
        List<Bit> result = new ArrayList<>(bits.size());
        Lists.partition(bits, groupSize).forEach(group -> result.addAll(group.reversed()));
        return result;
    }
}
