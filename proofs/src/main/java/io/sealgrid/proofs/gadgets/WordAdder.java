package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Register;
import io.sealgrid.proofs.r1cs.Sum;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Adds words modulo 2^32. A sum with its carries needs about 35 bits, so several sums share one row, side by side in one
 * field element.
 */
final class WordAdder {
    /** A row is closed before it would hold this many bits. */
    private static final int ROW_CAPACITY = Fr.BITS - 1;

    private final TemplateBuilder template;
    private Sum operandSide = new Sum();
    private Sum resultSide = new Sum();
    private int bitsInRow;

    WordAdder(TemplateBuilder template) {
        this.template = template;
    }

    Word add(List<Word> operands) {
        if (operands.stream().allMatch(word -> word.bits().stream().allMatch(Bit::isConstant))) {
            return Word.constant(
                    template,
                    operands.stream().mapToLong(WordAdder::constantValue).sum());
        }
        Register[] values = operands.stream().map(Word::value).toArray(Register[]::new);
        Register total = template.compute(frame -> {
            long sum = 0;
            for (Register value : values) {
                sum += frame.get(value);
            }
            return sum;
        });
        int width = Long.SIZE - Long.numberOfLeadingZeros(operands.size() * Word.MASK);
        List<Bit> bits = Gates.allocate(template, total, width);

        if (bitsInRow + width >= ROW_CAPACITY) {
            closeRow();
        }
        Fr shift = Fr.of(2).pow(bitsInRow);
        operands.forEach(word -> operandSide.plusBinary(word.bits(), shift));
        resultSide.plusBinary(bits, shift);
        bitsInRow += width;
        return new Word(bits.subList(0, Word.BITS), template.compute(frame -> frame.get(total) & Word.MASK));
    }

    /** Adds the row of the sums so far. Must follow the last {@link #add}. */
    void closeRow() {
        if (bitsInRow > 0) {
            template.enforce(operandSide, Sum.of(Num.ONE), resultSide);
            operandSide = new Sum();
            resultSide = new Sum();
            bitsInRow = 0;
        }
    }

    private static long constantValue(Word word) {
        return IntStream.range(0, Word.BITS)
                .filter(i -> word.bits().get(i).isTrue())
                .mapToLong(i -> 1L << i)
                .sum();
    }
}
