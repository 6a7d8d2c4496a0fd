package io.sealgrid.proofs.params;

import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.r1cs.Circuit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Where things lie in bellperson's {@code .params} file: the verifying key, and then for each section a big-endian
 * 32-bit count and the uncompressed points.
 */
record ParamsFormat(int inputs, SrsLayout layout) {
    /** A thread takes many huge pages at once, so that two seldom wait for the same one to be zeroed. */
    private static final int RANGE_POINTS = 1 << 18;

    private static final int BUFFER_POINTS = 1 << 13;

    /** Moves some points between memory and the file, through a buffer of the same size. */
    @FunctionalInterface
    interface Transfer {
        void run(long firstIndex, MemorySegment points, MemorySegment buffer, long position) throws IOException;
    }

    static ParamsFormat of(Circuit circuit) {
        return new ParamsFormat(circuit.inputs(), SrsLayout.of(circuit));
    }

    long countPosition(Section section) {
        long earlierCounts = List.of(Section.values()).indexOf(section);
        return VerifyingKey.bytes(inputs) + earlierCounts * Integer.BYTES + layout.offset(section);
    }

    long fileBytes() {
        return countPosition(Section.B2) + Integer.BYTES + layout.bytes(Section.B2);
    }

    /** Runs a transfer over all points of a section, in parallel. */
    void transfer(Section section, MemorySegment all, Workers workers, LongConsumer bytesDone, Transfer transfer)
            throws IOException {
        long size = section.group().affineBytes();
        long start = countPosition(section) + Integer.BYTES;
        try {
            workers.forRanges(layout.points(section), RANGE_POINTS, (from, to) -> {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(BUFFER_POINTS * size);
                    for (long first = from; first < to; first += BUFFER_POINTS) {
                        long bytes = Math.min(BUFFER_POINTS, to - first) * size;
                        MemorySegment points = all.asSlice(first * size, bytes);
                        transfer.run(first, points, buffer.asSlice(0, bytes), start + first * size);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                bytesDone.accept((to - from) * size);
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
