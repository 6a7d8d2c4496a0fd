package io.sealgrid.node.internal.web;

/** Ends a request with an HTTP status, and a message for the user. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }
}
