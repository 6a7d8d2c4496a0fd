package io.sealgrid.kernels.internal.sensors;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/** NVML, which comes with the driver. A call can hang on a broken card, so no proof may wait for one. Thread-safe. */
public final class Nvml {
    public static final String LIBRARY = "libnvidia-ml.so.1";

    private static final int SUCCESS = 0;
    private static final int TEMPERATURE_GPU = 0;

    /** What a card does not measure is empty. */
    public record Reading(OptionalInt celsius, OptionalInt milliwatts, OptionalInt limitMilliwatts) {}

    private final SymbolLookup library;

    private Nvml(SymbolLookup library) {
        this.library = library;
    }

    /** Empty if the library is not there, or finds no driver. It stays loaded. */
    @SuppressWarnings("restricted")
    public static Optional<Nvml> open(String name) {
        try {
            return Optional.of(new Nvml(SymbolLookup.libraryLookup(name, Arena.global())))
                    .filter(nvml -> nvml.call("nvmlInit_v2"));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }

    /** Empty if it knows no card {@code GPU-<uuid>}. */
    public Optional<Reading> read(String uuid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(ADDRESS);
            if (!call("nvmlDeviceGetHandleByUUID", arena.allocateFrom(uuid), handle)) {
                return Optional.empty();
            }
            MemorySegment card = handle.get(ADDRESS, 0);
            MemorySegment out = arena.allocate(JAVA_INT);
            return Optional.of(new Reading(
                    valueIf(call("nvmlDeviceGetTemperature", card, TEMPERATURE_GPU, out), out),
                    valueIf(call("nvmlDeviceGetPowerUsage", card, out), out),
                    valueIf(call("nvmlDeviceGetEnforcedPowerLimit", card, out), out)));
        }
    }

    private static OptionalInt valueIf(boolean written, MemorySegment out) {
        return written ? OptionalInt.of(out.get(JAVA_INT, 0)) : OptionalInt.empty();
    }

    /** Whether it succeeded. A driver may have dropped a function. */
    @SuppressWarnings("restricted")
    private boolean call(String function, Object... arguments) {
        Optional<MemorySegment> address = library.find(function);
        MemoryLayout[] layouts = Arrays.stream(arguments)
                .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            return address.isPresent()
                    && (int) Linker.nativeLinker()
                                    .downcallHandle(address.get(), FunctionDescriptor.of(JAVA_INT, layouts))
                                    .invokeWithArguments(arguments)
                            == SUCCESS;
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
