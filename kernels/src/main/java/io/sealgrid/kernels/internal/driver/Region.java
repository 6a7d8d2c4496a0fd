package io.sealgrid.kernels.internal.driver;

import java.util.concurrent.atomic.AtomicLong;

/** Cuts one buffer into pieces. Stages that never run at the same time {@linkplain #overlay overlay} their pieces. */
public final class Region implements Allocator {
    private static final int ALIGNMENT = 256;

    private final DeviceBuffer buffer;
    private final AtomicLong highWater;
    private long used;

    public Region(DeviceBuffer buffer) {
        this(buffer, new AtomicLong(), 0);
    }

    private Region(DeviceBuffer buffer, AtomicLong highWater, long used) {
        this.buffer = buffer;
        this.highWater = highWater;
        this.used = used;
    }

    /** A region with no memory behind it, to learn how much a layout needs. */
    public static Region imaginary() {
        return new Region(new DeviceBuffer(0, Long.MAX_VALUE));
    }

    /** The room that a piece takes. */
    public static long aligned(long bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }

    @Override
    public DeviceBuffer take(long bytes) {
        DeviceBuffer piece = buffer.slice(used, bytes);
        used += aligned(bytes);
        highWater.accumulateAndGet(used, Math::max);
        return piece;
    }

    /** Another allocator over what this one has not handed out yet. */
    @Override
    public Region overlay() {
        return new Region(buffer, highWater, used);
    }

    @Override
    public void skipPast(Allocator overlay) {
        used = Math.max(used, ((Region) overlay).used);
    }

    /** The most that this region and its overlays have needed. */
    public long neededBytes() {
        return highWater.get();
    }
}
