package io.sealgrid.kernels.internal.driver;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Tables that kernels only read. They get their places when memory is laid out, and their content later. */
public final class ConstantTables {
    private record Table(MemorySegment content, DeviceBuffer place) {}

    private final Allocator allocator;
    private final List<Table> tables = new ArrayList<>();

    public ConstantTables(Allocator allocator) {
        this.allocator = allocator;
    }

    public DeviceBuffer add(MemorySegment content) {
        tables.add(new Table(content, allocator.take(content.byteSize())));
        return tables.getLast().place();
    }

    public void load(GpuStream stream) {
        tables.forEach(table -> stream.uploadNow(table.content(), table.place()));
    }
}
