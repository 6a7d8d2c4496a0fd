package io.sealgrid.kernels.internal.driver;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** Constant tables that a kernel reads, in the order of its parameters. */
public record Tables(List<MemorySegment> contents) {
    public OnDevice place(Allocator allocator) {
        return new OnDevice(
                contents,
                contents.stream().map(table -> allocator.take(table.byteSize())).toList());
    }

    public record OnDevice(List<MemorySegment> contents, List<DeviceBuffer> buffers) {
        public void load(GpuStream stream) {
            for (int i = 0; i < contents.size(); i++) {
                stream.uploadNow(contents.get(i), buffers.get(i));
            }
        }

        /** A kernel's arguments: the given ones, and then the tables. */
        public long[] after(long... arguments) {
            return LongStream.concat(LongStream.of(arguments), buffers.stream().mapToLong(DeviceBuffer::address))
                    .toArray();
        }
    }
}
