package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.InvalidInputException;

/** An assignment breaks a row of its circuit. The message says what is wrong in the circuit's own words. */
public final class UnsatisfiedException extends InvalidInputException {
    private static final long serialVersionUID = 1L;

    private final String place;
    private final String reason;
    private final int row;

    UnsatisfiedException(String place, String reason, int row, String gadget) {
        super("%s (row %d, gadget %s)".formatted(reason, row, gadget));
        this.place = place;
        this.reason = reason;
        this.row = row;
    }

    /** The part of the circuit with which the message starts, such as "challenge 7", or empty. */
    public String place() {
        return place;
    }

    /** The message without its row and gadget. */
    public String reason() {
        return reason;
    }

    public int row() {
        return row;
    }
}
