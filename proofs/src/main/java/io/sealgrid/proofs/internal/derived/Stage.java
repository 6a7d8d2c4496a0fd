package io.sealgrid.proofs.internal.derived;

/** How far a key's file has come. Each stage includes those before it. Headers hold these names. */
public enum Stage {
    EMPTY,
    /** It has the basis. */
    BASIS,
    /** It has l, with the terms of C. */
    C_TERMS,
    /** Its l has the terms of B too. Only a circuit with a shift has any. */
    B_TERMS,
    /** It agrees with its source. */
    CHECKED;

    public boolean isBefore(Stage other) {
        return compareTo(other) < 0;
    }
}
