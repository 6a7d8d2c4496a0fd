package io.sealgrid.kernels.internal.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.sealgrid.kernels.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.util.UUID;
import jcuda.driver.CUresult;

/** The few calls into {@code libcuda} that JCuda lacks, or that must work where JCuda does not load. */
public final class DriverLibrary {
    private static final int UUID_BYTES = 16;

    private DriverLibrary() {}

    /** Whether there is no driver, or one that finds no GPU. A driver that fails in another way may well have some. */
    public static boolean seesNoGpu() {
        try {
            int result = call("cuInit", FunctionDescriptor.of(JAVA_INT, JAVA_INT), 0);
            return result == CUresult.CUDA_ERROR_NO_DEVICE || result == CUresult.CUDA_ERROR_STUB_LIBRARY;
        } catch (IllegalArgumentException notInstalled) {
            return true;
        }
    }

    /** As nvidia-smi names it: {@code GPU-<uuid>}, or {@code MIG-<uuid>} for a slice of a card. */
    public static String deviceId(int ordinal) {
        UUID own = uuid("cuDeviceGetUuid_v2", ordinal);
        return (own.equals(uuid("cuDeviceGetUuid", ordinal)) ? "GPU-" : "MIG-") + own;
    }

    /** The name of the whole card, which its slices share. */
    public static String cardId(int ordinal) {
        return "GPU-" + uuid("cuDeviceGetUuid", ordinal);
    }

    private static UUID uuid(String function, int ordinal) {
        FunctionDescriptor fills = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment device = arena.allocate(JAVA_INT);
            MemorySegment uuid = arena.allocate(UUID_BYTES);
            Driver.check(call("cuDeviceGet", fills, device, ordinal), "finding GPU " + ordinal);
            Driver.check(call(function, fills, uuid, device.get(JAVA_INT, 0)), "naming GPU " + ordinal);
            ByteBuffer bytes = ByteBuffer.wrap(uuid.toArray(JAVA_BYTE));
            return new UUID(bytes.getLong(), bytes.getLong());
        }
    }

    @SuppressWarnings("restricted")
    private static int call(String function, FunctionDescriptor descriptor, Object... arguments) {
        MemorySegment address = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())
                .find(function)
                .orElseThrow(() -> new DeviceException("the NVIDIA driver is too old: it lacks " + function));
        try {
            return (int)
                    Linker.nativeLinker().downcallHandle(address, descriptor).invokeWithArguments(arguments);
        } catch (Throwable t) {
            throw new IllegalStateException(function, t);
        }
    }
}
