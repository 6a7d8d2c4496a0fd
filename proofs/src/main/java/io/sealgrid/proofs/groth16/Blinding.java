package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.field.Fr;
import java.security.SecureRandom;

/** The two secrets that make a proof zero-knowledge. Use a pair for one proof only. */
public record Blinding(Fr r, Fr s) {
    public static Blinding random(SecureRandom random) {
        return new Blinding(Fr.random(random), Fr.random(random));
    }

    /** Keeps the secrets out of logs. */
    @Override
    public String toString() {
        return "Blinding[hidden]";
    }
}
