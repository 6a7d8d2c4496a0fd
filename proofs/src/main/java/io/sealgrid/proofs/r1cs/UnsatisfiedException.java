package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.InvalidInputException;

/** An assignment breaks a row of its circuit. The message says what is wrong in the circuit's own words. */
public final class UnsatisfiedException extends InvalidInputException {
    private static final long serialVersionUID = 1L;

    private final int row;

    UnsatisfiedException(String message, int row) {
        super(message);
        this.row = row;
    }

    public int row() {
        return row;
    }
}
