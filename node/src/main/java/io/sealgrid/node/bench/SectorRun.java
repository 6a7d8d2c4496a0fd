package io.sealgrid.node.bench;

import io.sealgrid.client.SectorProof;

/**
 * One sector's way through a benchmark, on the {@link System#nanoTime} clock that the embedded node shares.
 *
 * @param startNanos when its file was opened
 * @param parsedNanos when it was submitted
 * @param endNanos when its last partition was verified
 * @param rssBytes the process's resident memory at the end
 */
record SectorRun(String name, long startNanos, long parsedNanos, long endNanos, long rssBytes, SectorProof proof) {}
