package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.ProductSum;
import java.util.List;

/** The values that a template's witness program has worked out so far, for one instance. */
public final class Frame {
    final long[] words;

    /** By the template's field index. */
    final Fr[] fields;

    final ProductSum productSum = new ProductSum();
    List<Fr> advice = List.of();

    Frame(int words, int fields) {
        this.words = new long[words];
        this.fields = new Fr[fields];
    }

    public long get(Register register) {
        return words[register.index()];
    }

    boolean get(Register.Source source) {
        return ((words[source.register()] >>> source.position() & 1) != 0) != source.flipped();
    }
}
