package io.sealgrid.node.testproof;

/** A device has failed its test proof. The process can go on with its other devices. */
public final class TestProofException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TestProofException(String message, RuntimeException cause) {
        super(message, cause);
    }
}
