package io.sealgrid.node.internal.intake;

import com.google.common.io.ByteSource;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Estimates of the heap that a job takes, in bytes. */
public final class HeapCost {
    private static final long MEGABYTE = 1_000_000;

    /** The dictionary of {@code xz -9}, and twice the largest sector: a non-interactive one has 126 partitions. */
    public static final long ANY_SECTOR = (66L << 20) + 2 * 126 * MEGABYTE;

    private HeapCost() {}

    /** While it is with the farm. */
    public static long of(ProofJob job) {
        return of(job.circuit(), job.partitions().size());
    }

    public static long of(CircuitId circuit, int partitions) {
        return MEGABYTE * partitions * circuit.partitionMegabytes();
    }

    /** Plain JSON spends at least two characters on a byte. The size of any other form says nothing of its content. */
    public static long ofReadingSector(ByteSource job) {
        try (InputStream in = job.openStream()) {
            return in.read() == '{' ? MEGABYTE + job.size() / 2 : ANY_SECTOR;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** For those of a PoSt or an update, which are never compressed. */
    public static long ofReadingVanillaProofs(long bytes) {
        return MEGABYTE + 3 * bytes;
    }
}
