package io.sealgrid.kernels.internal.quotient;

import com.google.common.collect.Streams;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Kernel;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * The vectors that a {@link Quotient} works in, each of the domain's size.
 *
 * @param spares further ones on the device: two for the most speed, one, or none
 * @param parking takes the place of a spare where there is none
 */
public record Workspace(DeviceBuffer result, List<DeviceBuffer> spares, Optional<Parking> parking) {
    private static final long MAX_PIECE_BYTES = 64 << 20;

    /** A vector in the host's memory, which comes back through a small buffer. */
    public record Parking(MemorySegment host, DeviceBuffer piece) {}

    /** All but the result lies in an overlay. */
    public static Workspace layOut(
            int log2Size, int spares, Allocator scratch, LongFunction<MemorySegment> hostMemory) {
        long bytes = (long) Fr.BYTES << log2Size;
        DeviceBuffer result = scratch.take(bytes);
        Allocator meanwhile = scratch.overlay();
        return new Workspace(
                result,
                Stream.generate(() -> meanwhile.take(bytes)).limit(spares).toList(),
                spares > 0
                        ? Optional.empty()
                        : Optional.of(new Parking(
                                hostMemory.apply(bytes), meanwhile.take(Math.min(bytes / 2, MAX_PIECE_BYTES)))));
    }

    public Workspace withoutSecondSpare() {
        return new Workspace(result, spares.stream().limit(1).toList(), parking);
    }

    /** All of its memory on the device. */
    public Stream<DeviceBuffer> buffers() {
        return Streams.concat(Stream.of(result), spares.stream(), parking.map(Parking::piece).stream());
    }

    /** Runs work whose vector must outlast other work in the result. */
    void keep(Timeline timeline, Consumer<DeviceBuffer> work) {
        work.accept(parking.isPresent() ? result : spares.getFirst());
        parking.ifPresent(parked -> timeline.kernels("park", stream -> stream.download(result, parked.host())));
    }

    /** Launches a kernel on the result and the kept vector, element by element, in pieces if that is parked. */
    void withKept(Timeline timeline, BiFunction<DeviceBuffer, DeviceBuffer, Kernel> kernel) {
        long step = parking.map(parked -> parked.piece().bytes()).orElse(result.bytes());
        timeline.kernels("combine", stream -> {
            for (long at = 0; at < result.bytes(); at += step) {
                DeviceBuffer kept = parking.map(Parking::piece).orElseGet(spares::getFirst);
                if (parking.isPresent()) {
                    stream.upload(parking.get().host().asSlice(at, step), kept);
                }
                stream.launchFor(step / Fr.BYTES, kernel.apply(result.slice(at, step), kept));
            }
        });
    }
}
