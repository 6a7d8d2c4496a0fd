package io.sealgrid.proofs.internal.codec;

import java.io.IOException;

/** Reads one thing from a job. */
@FunctionalInterface
public interface Step<T> {
    T run() throws IOException;
}
