package io.sealgrid.proofs.groth16;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.field.Fr;
import java.security.SecureRandom;
import java.util.List;

/**
 * The secrets that make a proof zero-knowledge. Use them for one proof only.
 *
 * <p>A proof is (scale A, B / scale, C), where A, B and C are Groth16's for r and s. A random s hides B. A is hidden by
 * a random r or, just as well, by a random scale. Either way A and B are uniform and independent, and fix C.
 */
public record Blinding(Fr r, Fr s, Fr scale) {
    public Blinding {
        checkArgument(!scale.equals(Fr.ZERO), "the scale has no inverse");
        checkArgument(!r.equals(Fr.ZERO) || !scale.equals(Fr.ONE), "neither r nor the scale hides A");
    }

    /** Hides A by its scale, since r = 0 spares the sum over b_g1. */
    public static Blinding random(SecureRandom random) {
        return new Blinding(Fr.ZERO, Fr.random(random), Fr.random(random));
    }

    /** The sections besides h that a proof must sum over. The sum over b_g1 is only ever multiplied by r. */
    public List<Section> witnessSections() {
        return r.equals(Fr.ZERO) ? List.of(Section.L, Section.A, Section.B2) : Section.OF_WITNESS;
    }

    /** Keeps the secrets out of logs. */
    @Override
    public String toString() {
        return "Blinding[hidden]";
    }
}
