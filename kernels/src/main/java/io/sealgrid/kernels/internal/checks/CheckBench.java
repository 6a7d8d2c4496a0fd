package io.sealgrid.kernels.internal.checks;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Gpu;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** What one kernel check works with. Every buffer is an allocation of its own, so a sanitizer sees any overrun. */
public final class CheckBench implements AutoCloseable {
    public final Gpu gpu;
    public final Session session;
    public final Timeline timeline;
    public final GpuStream stream;
    final Workers workers = Workers.all();
    public final RandomGenerator random = new SplittableRandom(2);

    private final Arena arena = Arena.ofShared();

    public CheckBench(Gpu gpu) {
        this.gpu = gpu;
        session = new Session(gpu);
        Timeline.Streams streams = new Timeline.Streams(session, false);
        timeline = new Timeline(session, streams);
        stream = streams.compute();
    }

    public MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, Fr.BYTES);
    }

    MemorySegment vector(int count, IntFunction<Fr> element) {
        MemorySegment vector = allocate((long) count * Fr.BYTES);
        for (int i = 0; i < count; i++) {
            element.apply(i).write(vector, i);
        }
        return vector;
    }

    public DeviceBuffer upload(MemorySegment host) {
        DeviceBuffer buffer = session.take(host.byteSize());
        stream.uploadNow(host, buffer);
        return buffer;
    }

    public MemorySegment download(DeviceBuffer buffer) {
        MemorySegment host = allocate(buffer.bytes());
        stream.download(buffer, host);
        stream.finish();
        return host;
    }

    static void requireEqual(Object gpuResult, Object cpuResult, String what) {
        if (!gpuResult.equals(cpuResult)) {
            throw new DeviceException(what + ": the GPU's result differs from the CPU's");
        }
    }

    static void requireSameBytes(MemorySegment gpuResult, MemorySegment cpuResult, int elementBytes, String what) {
        long offset = gpuResult.mismatch(cpuResult);
        requireEqual(offset, -1L, what + ", element " + offset / elementBytes);
    }

    @Override
    public void close() {
        try (arena) {
            session.close();
        }
    }
}
