package io.sealgrid.proofs.internal.concurrent;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** A future wraps its failure for later stages, and for those who wait for it. */
public final class Completions {
    private Completions() {}

    /** The failure itself, whether it comes wrapped or not. */
    public static Throwable unwrap(Throwable thrown) {
        Throwable cause = thrown.getCause();
        boolean wrapped = thrown instanceof CompletionException
                || thrown instanceof ExecutionException
                // Waiting for a cancelled future throws a new one, whose message is only "get" or "join".
                || (thrown instanceof CancellationException && cause instanceof CancellationException);
        return wrapped && cause != null ? unwrap(cause) : thrown;
    }
}
