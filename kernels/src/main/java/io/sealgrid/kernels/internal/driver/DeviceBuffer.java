package io.sealgrid.kernels.internal.driver;

import java.util.Objects;

/** A range of a GPU's memory. It does not own it. */
public record DeviceBuffer(long address, long bytes) {
    public static final DeviceBuffer EMPTY = new DeviceBuffer(0, 0);

    public DeviceBuffer slice(long offset, long length) {
        return new DeviceBuffer(address + Objects.checkFromIndexSize(offset, length, bytes), length);
    }

    public DeviceBuffer from(long offset) {
        return slice(offset, bytes - offset);
    }
}
