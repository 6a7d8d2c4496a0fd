package io.sealgrid.kernels.internal.driver;

import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.host.Sizes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/**
 * The one owner of the memory, streams, events and pins of some work on a GPU. Closing it waits for the streams, and only
 * then frees what they may have used.
 */
public final class Session implements Allocator, AutoCloseable {
    /** The driver rounds large allocations up to this. */
    public static final long GRANULE = 2 << 20;

    private final Gpu gpu;
    private final List<GpuStream> streams = new ArrayList<>();
    private final Deque<Runnable> cleanups = new ArrayDeque<>();

    public Session(Gpu gpu) {
        this.gpu = gpu;
        enter();
    }

    /** Lets the calling thread use this session. */
    public void enter() {
        gpu.context().enter();
    }

    @Override
    public DeviceBuffer take(long bytes) {
        if (bytes == 0) {
            return DeviceBuffer.EMPTY;
        }
        Allocation allocation = new Allocation();
        Driver.check(JCudaDriver.cuMemAlloc(allocation, bytes), "allocating " + Sizes.format(bytes) + " on the GPU");
        cleanups.push(() -> JCudaDriver.cuMemFree(allocation));
        return new DeviceBuffer(allocation.address(), bytes);
    }

    /** New host memory that copies can use without waiting. */
    public MemorySegment pinnedMemory(long bytes, Placement placement) {
        // Pinning takes the pages, so under the lock each card sees what the others have left.
        synchronized (Session.class) {
            HostMemory.ofProcess()
                    .require(bytes, "a partition in flight on " + gpu.card().name());
            MemoryBlock block = MemoryBlock.allocate(bytes, placement);
            cleanups.push(block::close);
            Pins.require(block.pages(), gpu.context());
            cleanups.push(() -> Pins.release(block.pages()));
            return block.segment();
        }
    }

    /** Pins memory that outlives this session, if the driver will. */
    public void pin(MemorySegment memory) {
        Pins.acquire(memory, gpu.context());
        cleanups.push(() -> Pins.release(memory));
    }

    public GpuStream newStream(boolean urgent) {
        GpuStream stream = new GpuStream(gpu, urgent, this);
        streams.add(stream);
        cleanups.push(stream::destroy);
        return stream;
    }

    public GpuEvent newEvent() {
        GpuEvent event = new GpuEvent();
        cleanups.push(event::destroy);
        return event;
    }

    /** Waits until the GPU has stopped using this session's memory, even if it has failed. */
    public void drain() {
        streams.forEach(GpuStream::drain);
    }

    @Override
    public void close() {
        gpu.context().tryEnter();
        drain();
        streams.clear();
        while (!cleanups.isEmpty()) {
            gpu.context().tryEnter();
            cleanups.pop().run();
        }
    }

    /** JCuda shows the address only to a subclass. */
    private static final class Allocation extends CUdeviceptr {
        long address() {
            return getNativePointer();
        }
    }
}
