package io.sealgrid.proofs.internal.blst;

import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Unpacks and loads the build of libblst that the blst-java jar holds for this platform. */
public final class BlstLibrary {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    // Not a static initialiser, which would hide the reason for a failure behind NoClassDefFoundError.
    private static final Supplier<SymbolLookup> SYMBOLS = Suppliers.memoize(BlstLibrary::load);

    private BlstLibrary() {}

    public static SymbolLookup symbols() {
        return SYMBOLS.get();
    }

    /** The x86 build uses MULX and ADCX unconditionally, so an older CPU would kill the JVM with SIGILL. */
    public static void requireAdx(List<String> cpuInfo) {
        for (String line : cpuInfo) {
            if (line.startsWith("flags") && !Splitter.on(' ').splitToList(line).containsAll(List.of("adx", "bmi2"))) {
                throw new UnsupportedOperationException("this CPU lacks the ADX and BMI2 instructions that blst needs"
                        + " (Intel Broadwell, AMD Zen or newer); in a virtual machine, pass the host's CPU model"
                        + " through");
            }
        }
    }

    @SuppressWarnings("restricted")
    private static SymbolLookup load() {
        String system = System.getProperty("os.name").replaceFirst(" .*", "");
        String architecture = System.getProperty("os.arch");
        String name = System.mapLibraryName("blst");
        try (InputStream library = BlstLibrary.class.getResourceAsStream(
                "/supranational/blst/%s/%s/%s".formatted(system, architecture, name))) {
            if (library == null) {
                throw new UnsupportedOperationException("blst has no build for " + system + " on " + architecture);
            }
            if (architecture.equals("amd64") && Files.isReadable(CPU_INFO)) {
                requireAdx(Files.readAllLines(CPU_INFO));
            }
            Path copy = Files.createTempFile("sealgrid-", name);
            try {
                try (OutputStream out = Files.newOutputStream(copy, WRITE)) {
                    library.transferTo(out);
                }
                return SymbolLookup.libraryLookup(copy, Arena.global());
            } finally {
                Files.delete(copy);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalStateException(
                    "cannot load blst, which needs libstdc++ and a java.io.tmpdir (now %s) that is writable and not mounted noexec: %s"
                            .formatted(
                                    System.getProperty("java.io.tmpdir"),
                                    e instanceof IOException io ? FileFailures.describe(io) : e.getMessage()),
                    e);
        }
    }
}
