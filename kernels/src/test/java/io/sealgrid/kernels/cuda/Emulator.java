package io.sealgrid.kernels.cuda;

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
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** Loads the emulated driver of src/test/cuda in the place of NVIDIA's, so that tests run the real kernels with no GPU. */
final class Emulator {
    private static final Path LIBRARY = Path.of("target/emulator/libcuda.so.1").toAbsolutePath();
    private static final List<Path> SOURCES = List.of(Path.of("src/main/cuda"), Path.of("src/test/cuda"));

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
                if (isStale()) {
                    compile();
                }
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException("the emulated GPU could not be built", e);
            }
            symbols = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
        }
        return symbols;
    }

    private static boolean isStale() throws IOException {
        for (Path folder : SOURCES) {
            try (Stream<Path> files = Files.walk(folder)) {
                if (files.anyMatch(
                        file -> file.toFile().lastModified() >= LIBRARY.toFile().lastModified())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void compile() throws IOException, InterruptedException {
        // Another test process may be loading the library, or building it too.
        Path unfinished = Files.createTempFile(Files.createDirectories(LIBRARY.getParent()), "libcuda", ".part");
        Process compiler;
        try {
            compiler = new ProcessBuilder(
                            "g++",
                            "-std=c++17",
                            "-O2",
                            "-shared",
                            "-fPIC",
                            "-fno-semantic-interposition",
                            "-fcf-protection=none",
                            "-Wall",
                            "-Werror",
                            "-Wno-unknown-pragmas",
                            "-Wno-parentheses",
                            "-Wl,-soname,libcuda.so.1",
                            "-Isrc/main/cuda",
                            "src/test/cuda/emulated_driver.cpp",
                            "-o",
                            unfinished.toString(),
                            "-ldl")
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new TestAbortedException("the emulated GPU needs g++", e);
        }
        String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as(output).isZero();
        Files.move(unfinished, LIBRARY, StandardCopyOption.ATOMIC_MOVE);
    }
}
