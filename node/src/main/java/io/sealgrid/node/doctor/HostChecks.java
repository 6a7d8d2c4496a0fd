package io.sealgrid.node.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks that read {@code proc} and {@code sys} under a root. What Linux does not tell is no finding. */
public record HostChecks(Path root) {
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    private static final long FEW_OPEN_FILES = 4096;
    private static final String NVIDIA = "0x10de";
    private static final String DISPLAY_CLASS = "0x03";

    public Finding cpu(int processors) {
        if (!after("flags", "proc/cpuinfo")
                .map(flags -> flags.containsAll(List.of("adx", "bmi2")))
                .orElse(true)) {
            return Finding.fail(
                    "the CPU lacks the ADX and BMI2 instructions",
                    "use Intel Broadwell, AMD Zen or newer; in a virtual machine, pass the host's CPU model through");
        }
        return processors < 2
                ? Finding.warn(
                        "one processor would have to make witnesses and feed the devices",
                        "give the process more CPUs: see its cgroup's quota and its affinity")
                : Finding.ok(processors + " processors");
    }

    /** {@code total} is the host's memory, or the cgroup's limit if that is lower. */
    public Finding memory(long needed, long total) {
        long available = new HostMemory(root).available();
        String need = "the keys and witnesses need at least " + Sizes.format(needed);
        if (needed > total) {
            return Finding.fail(
                    "%s, but the host or its cgroup has %s".formatted(need, Sizes.format(total)),
                    "add memory, raise the cgroup's limit, or serve fewer circuits");
        } else if (needed > available) {
            return Finding.warn(
                    "%s, but only %s is free now".formatted(need, Sizes.format(available)),
                    "unless a running node holds that memory, stop what does");
        }
        return Finding.ok(Sizes.format(Math.min(available, total)) + " free" + (needed > 0 ? "; " + need : ""));
    }

    public Finding hugePages() {
        String file = "sys/kernel/mm/transparent_hugepage/enabled";
        return text(root.resolve(file)).contains("[never]")
                ? Finding.warn(
                        "transparent huge pages are off, so keys load and pin more slowly", "echo madvise > /" + file)
                : Finding.ok("transparent huge pages are not turned off");
    }

    public List<Finding> limits() {
        Optional<Long> files = limit("Max open files");
        Optional<Long> addresses = limit("Max address space");
        List<Finding> warnings = Stream.of(
                        files.filter(count -> count < FEW_OPEN_FILES)
                                .map(count -> Finding.warn(
                                        "only %d files and connections may be open".formatted(count),
                                        "raise it with 'ulimit -n 65536', or LimitNOFILE= in systemd")),
                        addresses.map(bytes -> Finding.warn(
                                "the address space is limited to %s, and CUDA reserves far more than it uses"
                                        .formatted(Sizes.format(bytes)),
                                "lift it with 'ulimit -v unlimited', or LimitAS=infinity in systemd")))
                .flatMap(Optional::stream)
                .toList();
        return !warnings.isEmpty()
                ? warnings
                : List.of(Finding.ok("open files: %s; locked memory: %s"
                        .formatted(
                                files.map(String::valueOf).orElse("unlimited"),
                                limit("Max locked memory").map(Sizes::format).orElse("unlimited"))));
    }

    /** The native libraries are unpacked there and loaded. */
    public Finding temp(Path folder) throws IOException {
        String remedy = "name another folder: SEALGRID_JAVA_OPTS=-Djava.io.tmpdir=DIR";
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            return Finding.fail("cannot write to " + folder, remedy);
        }
        Path real = folder.toRealPath();
        // Of the mounts above a path, the latest hides the others.
        boolean noexec = text(root.resolve("proc/self/mounts"))
                .lines()
                .map(WORDS::splitToList)
                .filter(mount -> mount.size() > 3 && (real + "/").startsWith(mountPoint(mount.get(1))))
                .reduce((earlier, later) -> later.get(1).equals("/") ? earlier : later)
                .filter(mount -> ("," + mount.get(3) + ",").contains(",noexec,"))
                .isPresent();
        return noexec
                ? Finding.fail(folder + " is mounted noexec, so no library can be loaded from it", remedy)
                : Finding.ok(folder + " can hold the native libraries");
    }

    public Finding cache(Path folder) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        return Files.isDirectory(existing) && Files.isWritable(existing)
                ? Finding.ok("digests are remembered in " + folder)
                : Finding.warn(
                        "cannot write to %s, so every start will hash the parameter files".formatted(folder),
                        "set XDG_CACHE_HOME to a folder of this user's");
    }

    /** An idle card lowers its link's speed but keeps its width, so only the width tells of a bad slot. */
    public List<Finding> narrowLinks() {
        try (Stream<Path> devices = Files.list(root.resolve("sys/bus/pci/devices"))) {
            return devices.sorted()
                    .filter(device -> text(device.resolve("vendor")).equals(NVIDIA)
                            && text(device.resolve("class")).startsWith(DISPLAY_CLASS))
                    .flatMap(card -> narrowLink(card).stream())
                    .toList();
        } catch (IOException noPci) {
            return List.of();
        }
    }

    private static Optional<Finding> narrowLink(Path card) {
        Long width = Longs.tryParse(text(card.resolve("current_link_width")));
        Long most = Longs.tryParse(text(card.resolve("max_link_width")));
        // A virtual machine may show 0 or 63 for a width that it does not know.
        if (width == null || most == null || width == 0 || most > 32 || width >= most) {
            return Optional.empty();
        }
        return Optional.of(Finding.warn(
                "the card at %s has %d of its %d PCIe lanes, which slows a key that streams"
                        .formatted(card.getFileName(), width, most),
                "move it to a wider slot, or check its riser"));
    }

    /** The soft limit, if there is one. */
    private Optional<Long> limit(String name) {
        return after(name, "proc/self/limits").map(words -> Longs.tryParse(words.getFirst()));
    }

    private Optional<List<String>> after(String key, String file) {
        return text(root.resolve(file))
                .lines()
                .filter(line -> line.startsWith(key))
                .map(line -> WORDS.splitToList(line.substring(key.length())))
                .filter(words -> !words.isEmpty())
                .findFirst();
    }

    private static String mountPoint(String escaped) {
        return escaped.replace("\\040", " ").replaceFirst("/?$", "/");
    }

    private static String text(Path file) {
        try {
            return Files.readString(file, ISO_8859_1).strip();
        } catch (IOException absent) {
            return "";
        }
    }
}
