package io.sealgrid.proofs.gadgets;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Gadget;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * SHA-256's compression function (FIPS 180-4, 6.2.2). It takes 8 words of state and 16 of message and gives 8 of state,
 * each least significant bit first.
 */
record Sha256Block() implements Gadget {
    static final int STATE_WORDS = 8;

    private static final int ROUNDS = 64;
    private static final long[] PRIMES = LongStream.iterate(2, n -> n + 1)
            .filter(LongMath::isPrime)
            .limit(ROUNDS)
            .toArray();

    /** The first 32 bits of the fractional parts of the square roots of the first primes (5.3.3). */
    static List<Bit> initialState() {
        return Arrays.stream(PRIMES, 0, STATE_WORDS)
                .mapToObj(prime -> Bit.of(fraction(StrictMath.sqrt((double) prime)), Word.BITS))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Wires define(TemplateBuilder template, Wires arguments) {
        List<Word> words = Lists.partition(arguments.bits(), Word.BITS).stream()
                .map(bits -> Word.of(template, bits))
                .toList();
        List<Word> state = words.subList(0, STATE_WORDS);
        WordAdder adder = new WordAdder(template);
        List<Word> schedule = schedule(template, adder, words.subList(STATE_WORDS, words.size()));

        // b, c, d are the three values of a before the present one, and f, g, h those of e. A round leaves its new a
        // and
        // e as lists of addends, so that the last round's merge with the final additions.
        List<Word> as = new ArrayList<>(state.subList(0, 4).reversed());
        List<Word> es = new ArrayList<>(state.subList(4, 8).reversed());
        List<Word> nextA = List.of();
        List<Word> nextE = List.of();
        for (int t = 0; t < ROUNDS; t++) {
            if (t > 0) {
                es.add(adder.add(nextE));
            }
            Word sigma1 = bigSigma(template, es.get(t + 3), 6, 11, 25);
            Word choice = Word.choose(template, es.get(t + 3), es.get(t + 2), es.get(t + 1));
            if (t > 0) {
                as.add(adder.add(nextA));
            }
            Word sigma0 = bigSigma(template, as.get(t + 3), 2, 13, 22);
            Word majority = Word.majority(template, as.get(t + 3), as.get(t + 2), as.get(t + 1));
            Word constant = Word.constant(template, fraction(StrictMath.cbrt((double) PRIMES[t])));
            nextE = List.of(es.get(t), sigma1, choice, constant, schedule.get(t), as.get(t));
            nextA = List.of(es.get(t), sigma1, choice, constant, schedule.get(t), sigma0, majority);
        }

        List<Bit> result = new ArrayList<>();
        for (int i = 0; i < STATE_WORDS; i++) {
            List<Word> addends = new ArrayList<>(
                    switch (i) {
                        case 0 -> nextA;
                        case 4 -> nextE;
                        default -> List.of((i < 4 ? as : es).get(ROUNDS + 3 - i % 4));
                    });
            addends.add(state.get(i));
            result.addAll(adder.add(addends).bits());
        }
        adder.closeRow();
        return Wires.ofBits(result);
    }

    private static List<Word> schedule(TemplateBuilder template, WordAdder adder, List<Word> message) {
        List<Word> w = new ArrayList<>(message);
        for (int t = w.size(); t < ROUNDS; t++) {
            Word sigma0 = smallSigma(template, w.get(t - 15), 7, 18, 3);
            Word sigma1 = smallSigma(template, w.get(t - 2), 17, 19, 10);
            w.add(adder.add(List.of(w.get(t - 16), sigma0, w.get(t - 7), sigma1)));
        }
        return w;
    }

    private static Word bigSigma(TemplateBuilder template, Word word, int first, int second, int third) {
        return word.xorOfRotations(template, first, second).xorRotated(template, word, third);
    }

    private static Word smallSigma(TemplateBuilder template, Word word, int first, int second, int shift) {
        return word.xorOfRotations(template, first, second).xorShifted(template, word, shift);
    }

    private static long fraction(double root) {
        return (long) Math.scalb(root, Word.BITS) & Word.MASK;
    }
}
