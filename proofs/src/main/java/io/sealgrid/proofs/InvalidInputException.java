package io.sealgrid.proofs;

/** A job, proof or parameter file is wrong, so trying again cannot help. The message names the cause. */
@Api
public class InvalidInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InvalidInputException(String message) {
        super(message);
    }

    public InvalidInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
