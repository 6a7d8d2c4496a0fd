package io.sealgrid.proofs.testing;

import io.sealgrid.proofs.field.Fr;
import java.util.ArrayList;
import java.util.List;

/** Makes bad input from good. */
public final class Damage {
    private Damage() {}

    public static List<Fr> plusOne(List<Fr> values, int index) {
        List<Fr> changed = new ArrayList<>(values);
        changed.set(index, values.get(index).plus(Fr.ONE));
        return changed;
    }
}
