package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Frame;
import io.sealgrid.proofs.r1cs.Register;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * A 32-bit word of a circuit.
 *
 * @param bits least significant first
 * @param value holds the same bits, and zeros above them, while the witness is made
 */
record Word(List<Bit> bits, Register value) {
    static final int BITS = 32;
    static final long MASK = 0xffffffffL;

    private static final long EVEN_BITS = 0x5555555555555555L;

    static Word of(TemplateBuilder template, List<Bit> bits) {
        return new Word(bits, template.gather(bits));
    }

    static Word constant(TemplateBuilder template, long value) {
        return of(template, Bit.of(value, BITS));
    }

    /** The xor of this word rotated right by two distances. */
    Word xorOfRotations(TemplateBuilder template, int first, int second) {
        return xor(
                template,
                rotated(first),
                rotated(second),
                frame -> rotate(frame.get(value), first) ^ rotate(frame.get(value), second));
    }

    /** This word xor the other rotated right. */
    Word xorRotated(TemplateBuilder template, Word other, int distance) {
        return xor(
                template,
                bits::get,
                other.rotated(distance),
                frame -> frame.get(value) ^ rotate(frame.get(other.value), distance));
    }

    /** This word xor the other shifted right. */
    Word xorShifted(TemplateBuilder template, Word other, int distance) {
        return xor(
                template,
                bits::get,
                i -> i + distance < BITS ? other.bits.get(i + distance) : Bit.FALSE,
                frame -> frame.get(value) ^ (frame.get(other.value) >>> distance));
    }

    static Word choose(TemplateBuilder template, Word a, Word b, Word c) {
        Register result = template.compute(
                frame -> (frame.get(a.value) & frame.get(b.value)) | (~frame.get(a.value) & frame.get(c.value)));
        return bitwise(result, i -> Gates.choose(template, a.bits.get(i), b.bits.get(i), c.bits.get(i), result.bit(i)));
    }

    static Word majority(TemplateBuilder template, Word a, Word b, Word c) {
        Register result = template.compute(frame -> (frame.get(a.value) & (frame.get(b.value) | frame.get(c.value)))
                | (frame.get(b.value) & frame.get(c.value)));
        // The gate's two variables alternate in the witness, so they alternate in one register too.
        Register pairs = template.compute(frame -> Long.expand(frame.get(result), EVEN_BITS)
                | Long.expand(frame.get(b.value) & frame.get(c.value), ~EVEN_BITS));
        return bitwise(
                result,
                i -> Gates.majority(
                        template, a.bits.get(i), b.bits.get(i), c.bits.get(i), pairs.bit(2 * i), pairs.bit(2 * i + 1)));
    }

    private static Word xor(
            TemplateBuilder template, IntFunction<Bit> a, IntFunction<Bit> b, ToLongFunction<Frame> value) {
        Register result = template.compute(value);
        return bitwise(result, i -> Gates.xor(template, a.apply(i), b.apply(i), result.bit(i)));
    }

    private static Word bitwise(Register value, IntFunction<Bit> gate) {
        return new Word(IntStream.range(0, BITS).mapToObj(gate).toList(), value);
    }

    private IntFunction<Bit> rotated(int distance) {
        return i -> bits.get((i + distance) % BITS);
    }

    private static long rotate(long word, int distance) {
        return Integer.rotateRight((int) word, distance) & MASK;
    }
}
