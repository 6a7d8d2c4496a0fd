package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.field.Fr;

/** The secrets of a setup, derived from a label. Anyone who knows the label can forge proofs. */
public record TestKey(Fr alpha, Fr beta, Fr gamma, Fr delta, Fr tau, Blinding blinding) {
    /** Each secret is the {@linkplain Fr#hash hash} of a text such as {@code label/alpha}. */
    public static TestKey fromLabel(String label) {
        return new TestKey(
                Fr.hash(label + "/alpha"),
                Fr.hash(label + "/beta"),
                Fr.hash(label + "/gamma"),
                Fr.hash(label + "/delta"),
                Fr.hash(label + "/tau"),
                new Blinding(Fr.hash(label + "/r"), Fr.hash(label + "/s"), Fr.ONE));
    }
}
