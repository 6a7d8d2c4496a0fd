package io.sealgrid.kernels.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Loads the emulated driver of src/test/cuda in the place of NVIDIA's, so that tests run the real kernels with no GPU. */
final class Emulator {
    private static final Path LIBRARY = Path.of("target/emulator/libcuda.so.1").toAbsolutePath();

    private static final int NOT_FOUND = 127;

    private static @Nullable SymbolLookup symbols;

    private Emulator() {}

    static CudaDevice open(int ordinal) {
        load();
        return new CudaDevice(GpuCard.all().get(ordinal), new byte[1]);
    }

    /** Makes one allocation or launch fail, after so many have worked. A negative number takes that back. */
    static void failAfter(long calls) throws Throwable {
        function("emulator_fail_after", FunctionDescriptor.ofVoid(JAVA_LONG)).invoke(calls);
    }

    /** Sets one of the faults that {@code emulated_faults.h} lists. */
    static void set(String name, long value) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            function("emulator_set", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG))
                    .invoke(arena.allocateFrom(name), value);
        }
    }

    /** Takes back all that was {@link #set}, and revives the GPUs. */
    static void mend() throws Throwable {
        function("emulator_mend", FunctionDescriptor.ofVoid()).invoke();
    }

    static long pins() throws Throwable {
        return (long)
                function("emulator_pins", FunctionDescriptor.of(JAVA_LONG)).invoke();
    }

    /** Allocations, pins and streams. */
    static long liveResources() throws Throwable {
        return (long) function("emulator_live_resources", FunctionDescriptor.of(JAVA_LONG))
                .invoke();
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, FunctionDescriptor descriptor) {
        return Linker.nativeLinker().downcallHandle(load().findOrThrow(name), descriptor);
    }

    /** JCuda asks for the driver by its soname, and so gets the library that is already loaded under that name. */
    @SuppressWarnings("restricted")
    private static synchronized SymbolLookup load() {
        if (symbols == null) {
            assumeTrue(
                    System.getProperty("os.name").equals("Linux")
                            && System.getProperty("os.arch").equals("amd64"),
                    "the emulated GPU needs Linux on x86-64");
            try {
                build();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException("the emulated GPU could not be built", e);
            }
            symbols = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
        }
        return symbols;
    }

    private static void build() throws IOException, InterruptedException {
        Process script =
                new ProcessBuilder("./build-emulator").redirectErrorStream(true).start();
        String output = new String(script.getInputStream().readAllBytes(), UTF_8);
        assumeTrue(script.waitFor() != NOT_FOUND, "the emulated GPU needs g++");
        assertThat(script.exitValue()).as(output).isZero();
    }
}
