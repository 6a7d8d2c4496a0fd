package io.sealgrid.proofs.host;

/** The host, or the process's cgroup, is too small for what was asked. The message gives the sizes. */
public final class NotEnoughMemoryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotEnoughMemoryException(String message) {
        super(message);
    }
}
