package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkState;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuEvent;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.groth16.Section;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Brings sections of the SRS to the kernels. What is not resident goes through two buffers: one fills as one is read. */
public final class PointFeed {
    /** Chunks, and the resident part of a section that is not whole, are multiples of this many bytes: 32 points of G2. */
    public static final int GRANULE = 32 * 192;

    /** A section in pinned memory, and the copy of its first points on the device. */
    public record Points(Section section, MemorySegment host, DeviceBuffer resident) {}

    public interface ChunkWork {
        void launch(GpuStream stream, long firstPoint, DeviceBuffer points);
    }

    private final List<DeviceBuffer> buffers;
    private final GpuEvent[] free = new GpuEvent[2];
    private int next;

    /** With {@code chunkBytes} of 0, every section must be resident. */
    public PointFeed(long chunkBytes, Allocator allocator) {
        long bytes = Math.ceilDiv(chunkBytes, GRANULE) * GRANULE;
        buffers = List.of(allocator.take(bytes), allocator.take(bytes));
    }

    public boolean overlaps(DeviceBuffer other) {
        return buffers.stream()
                .anyMatch(own -> own.address() < other.address() + other.bytes()
                        && other.address() < own.address() + own.bytes());
    }

    /** Takes the buffers over from the stages before, which may have used the same memory. */
    public void begin(Timeline timeline) {
        Arrays.fill(free, timeline.kernelsSoFar());
    }

    /** Queues the work for each chunk, in order. The resident points come first, which hides the first upload. */
    public void feed(Timeline timeline, String stage, Points points, ChunkWork work) {
        long total = points.host().byteSize();
        long done = points.resident().bytes();
        if (done > 0) {
            timeline.kernels(stage, stream -> work.launch(stream, 0, points.resident()));
        }
        while (done < total) {
            DeviceBuffer buffer = buffers.get(next);
            checkState(buffer.bytes() > 0, "%s is neither resident nor streamed", points.section());
            DeviceBuffer chunk = buffer.slice(0, Math.min(buffer.bytes(), total - done));
            long firstPoint = done / points.section().group().affineBytes();
            timeline.upload("upload srs", points.host().asSlice(done, chunk.bytes()), chunk, free[next]);
            free[next] = timeline.kernels(stage, stream -> work.launch(stream, firstPoint, chunk));
            next = 1 - next;
            done += chunk.bytes();
        }
    }
}
