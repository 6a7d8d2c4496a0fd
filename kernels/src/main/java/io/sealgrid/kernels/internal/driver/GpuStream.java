package io.sealgrid.kernels.internal.driver;

import com.google.common.base.Suppliers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** A queue of work for a GPU. Calls return before the work is done, unless they say otherwise. */
public final class GpuStream {
    /** 5 ms on PCIe 4. */
    private static final long PIECE_BYTES = 128 << 20;

    private final Gpu gpu;
    private final CUstream handle = new CUstream();
    private final boolean urgent;
    private final Supplier<GpuStream> side;
    private final Supplier<GpuEvent> soFar;

    /** The blocks of an urgent stream start before those of others; to the driver, a lower number is more urgent. */
    GpuStream(Gpu gpu, boolean urgent, Session owner) {
        this.gpu = gpu;
        this.urgent = urgent;
        side = Suppliers.memoize(() -> owner.newStream(urgent));
        soFar = Suppliers.memoize(owner::newEvent);
        Driver.check(
                JCudaDriver.cuStreamCreateWithPriority(handle, CUstream_flags.CU_STREAM_NON_BLOCKING, urgent ? -1 : 0),
                "creating a stream");
    }

    boolean isUrgent() {
        return urgent;
    }

    public void launch(long blocks, Kernel kernel) {
        if (blocks == 0) {
            return;
        }
        KernelCall call = KernelCall.of(kernel);
        Pointer[] pointers = call.arguments().stream()
                .map(argument -> Pointer.to(new long[] {argument}))
                .toArray(Pointer[]::new);
        Driver.check(
                JCudaDriver.cuLaunchKernel(
                        gpu.kernel(call.name()),
                        Math.toIntExact(blocks),
                        1,
                        1,
                        kernel.threadsPerBlock(),
                        1,
                        1,
                        0,
                        handle,
                        pointers.length == 0 ? null : Pointer.to(pointers),
                        null),
                "the kernel " + call.name());
    }

    /** Launches enough blocks for a thread an item. */
    public void launchFor(long items, Kernel kernel) {
        launch(Math.ceilDiv(items, kernel.threadsPerBlock()), kernel);
    }

    /** A second stream for work that may run beside this one's. It begins after this one's work so far. */
    public GpuStream fork() {
        side.get().follow(this);
        return side.get();
    }

    /** Holds later work back until that of the last {@link #fork} is done. */
    public void join() {
        follow(side.get());
    }

    private void follow(GpuStream other) {
        other.record(other.soFar.get());
        after(other.soFar.get());
    }

    /** Copies all of {@code host}, which must stay as it is until the copy is done. */
    public void upload(MemorySegment host, DeviceBuffer target) {
        for (MemorySegment piece : Pins.pieces(host)) {
            long at = piece.address() - host.address();
            long bytes = piece.byteSize();
            Driver.check(
                    JCudaDriver.cuMemcpyHtoDAsync(
                            Driver.pointer(target.slice(at, bytes)), Driver.pointer(piece), bytes, handle),
                    "an upload");
        }
    }

    /** Copies gigabytes, and waits. A card copies in order, so another prover's uploads pass only between the pieces. */
    public void uploadInPieces(MemorySegment host, DeviceBuffer target) {
        for (long at = 0; at < host.byteSize(); at += PIECE_BYTES) {
            upload(host.asSlice(at, Math.min(PIECE_BYTES, host.byteSize() - at)), target.from(at));
            finish();
        }
    }

    /** Copies any segment, even one on the heap, and waits for it. */
    public void uploadNow(MemorySegment host, DeviceBuffer target) {
        try (Arena arena = Arena.ofConfined()) {
            upload(host.isNative() ? host : arena.allocate(host.byteSize()).copyFrom(host), target);
            finish();
        }
    }

    /** Fills all of {@code host}. */
    public void download(DeviceBuffer source, MemorySegment host) {
        for (MemorySegment piece : Pins.pieces(host)) {
            long at = piece.address() - host.address();
            long bytes = piece.byteSize();
            Driver.check(
                    JCudaDriver.cuMemcpyDtoHAsync(
                            Driver.pointer(piece), Driver.pointer(source.slice(at, bytes)), bytes, handle),
                    "a download");
        }
    }

    public void zero(DeviceBuffer buffer) {
        Driver.check(
                JCudaDriver.cuMemsetD8Async(Driver.pointer(buffer), (byte) 0, buffer.bytes(), handle),
                "clearing memory");
    }

    public void record(GpuEvent event) {
        Driver.check(JCudaDriver.cuEventRecord(event.handle, handle), "recording an event");
    }

    /** Holds later work back until the event's last recording is reached. */
    public void after(GpuEvent event) {
        Driver.check(JCudaDriver.cuStreamWaitEvent(handle, event.handle, 0), "ordering two streams");
    }

    /** Waits for all work so far. */
    public void finish() {
        Driver.check(JCudaDriver.cuStreamSynchronize(handle), "the GPU's work");
    }

    /** Like {@link #finish}, but for cleaning up: a failed GPU has stopped too. */
    public void drain() {
        JCudaDriver.cuStreamSynchronize(handle);
    }

    void destroy() {
        JCudaDriver.cuStreamDestroy(handle);
    }
}
