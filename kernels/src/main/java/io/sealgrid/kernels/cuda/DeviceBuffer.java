package io.sealgrid.kernels.cuda;

import java.util.Objects;

/** A range of a GPU's memory. It does not own it. */
record DeviceBuffer(long address, long bytes) {
    static final DeviceBuffer EMPTY = new DeviceBuffer(0, 0);

    DeviceBuffer slice(long offset, long length) {
        return new DeviceBuffer(address + Objects.checkFromIndexSize(offset, length, bytes), length);
    }

    DeviceBuffer from(long offset) {
        return slice(offset, bytes - offset);
    }
}
