package io.sealgrid.proofs.input;

import java.io.IOException;

/** Reads one thing from a job. */
@FunctionalInterface
interface Step<T> {
    T run() throws IOException;
}
