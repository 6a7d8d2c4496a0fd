package io.sealgrid.kernels.internal.driver;

import io.sealgrid.kernels.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Queues one partition's stages on the GPU, and measures when they ran. Its events are made once and used again. */
public final class Timeline {
    private record Mark(Span.Lane lane, String stage, GpuEvent start, GpuEvent end) {}

    private final Session session;
    private final Streams streams;
    private final GpuEvent now;
    private final List<GpuEvent> events = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private int eventsUsed;
    private long uploadedBytes;

    /** Copies have their own stream, so that they run behind the kernels. The clock's stream stays idle. */
    public record Streams(GpuStream compute, GpuStream copy, GpuStream clock) {
        public Streams(Session session, boolean urgent) {
            this(session.newStream(urgent), session.newStream(urgent), session.newStream(urgent));
        }
    }

    public Timeline(Session session, Streams streams) {
        this.session = session;
        this.streams = streams;
        now = session.newEvent();
    }

    public void reset() {
        marks.clear();
        eventsUsed = 0;
        uploadedBytes = 0;
    }

    /** Returns the point at which the stage's kernels are done. */
    public GpuEvent kernels(String stage, Consumer<GpuStream> launches) {
        return mark(Span.Lane.KERNEL, stage, streams.compute(), launches);
    }

    /** The point that the kernels queued so far lead up to. */
    public GpuEvent kernelsSoFar() {
        return record(streams.compute());
    }

    /** Copies from pinned memory once the target is free. Kernels that are queued later wait for it. */
    public void upload(String stage, MemorySegment host, DeviceBuffer target, GpuEvent targetFree) {
        streams.copy().after(targetFree);
        streams.compute().after(mark(Span.Lane.COPY, stage, streams.copy(), copy -> copy.upload(host, target)));
        uploadedBytes += host.byteSize();
    }

    public long uploadedBytes() {
        return uploadedBytes;
    }

    /** All stages must be done. */
    public List<Span> spans() {
        streams.clock().record(now);
        now.await();
        long nowNanos = System.nanoTime();
        return marks.stream()
                .map(mark -> new Span(
                        mark.lane(),
                        mark.stage(),
                        nowNanos - mark.start().nanosUntil(now),
                        nowNanos - mark.end().nanosUntil(now)))
                .toList();
    }

    private GpuEvent mark(Span.Lane lane, String stage, GpuStream stream, Consumer<GpuStream> work) {
        GpuEvent start = record(stream);
        work.accept(stream);
        GpuEvent end = record(stream);
        marks.add(new Mark(lane, stage, start, end));
        return end;
    }

    private GpuEvent record(GpuStream stream) {
        if (eventsUsed == events.size()) {
            events.add(session.newEvent());
        }
        GpuEvent event = events.get(eventsUsed++);
        stream.record(event);
        return event;
    }
}
