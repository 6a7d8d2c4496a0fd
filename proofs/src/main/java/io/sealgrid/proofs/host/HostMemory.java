package io.sealgrid.proofs.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/**
 * How much more memory this process can touch before Linux swaps or kills it. Cached files count as free. The JVM's own
 * figure will not do, because it counts them as used.
 */
public final class HostMemory {
    private record CgroupFiles(String mount, String limit, String usage, String statPrefix) {}

    private static final CgroupFiles V1 =
            new CgroupFiles("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
    private static final CgroupFiles V2 = new CgroupFiles("sys/fs/cgroup", "memory.max", "memory.current", "");
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

    private final Path root;

    /** Reads {@code proc} and {@code sys} under another root. */
    public HostMemory(Path root) {
        this.root = root;
    }

    public static HostMemory ofProcess() {
        return new HostMemory(Path.of("/"));
    }

    /** In bytes; {@link Long#MAX_VALUE} on a system that does not tell. */
    public long available() {
        return Math.min(onHost(), inCgroup());
    }

    /**
     * Refuses early what the kernel would grant, and then kill the process for.
     *
     * @param purpose the subject of the message: "the SRS of porep-32GiB"
     */
    public void require(long bytes, String purpose) {
        long onHost = onHost();
        long inCgroup = inCgroup();
        if (bytes > Math.min(onHost, inCgroup)) {
            throw new NotEnoughMemoryException("%s needs %s of memory, but %s only %s"
                    .formatted(
                            purpose,
                            Sizes.format(bytes),
                            inCgroup < onHost ? "the limit of this process's cgroup leaves" : "the host can spare",
                            Sizes.format(Math.min(onHost, inCgroup))));
        }
    }

    private long onHost() {
        OptionalLong kibibytes = number(root.resolve("proc/meminfo"), "MemAvailable:", 1);
        // ZFS gives its cache back on demand, down to c_min, but MemAvailable leaves that out.
        Path zfs = root.resolve("proc/spl/kstat/zfs/arcstats");
        long zfsCache =
                number(zfs, "size", 2).orElse(0) - number(zfs, "c_min", 2).orElse(0);
        return kibibytes.isEmpty() ? Long.MAX_VALUE : 1024 * kibibytes.getAsLong() + Math.max(0, zfsCache);
    }

    private long inCgroup() {
        long least = Long.MAX_VALUE;
        for (String line : lines(root.resolve("proc/self/cgroup"))) {
            List<String> idControllersPath = Splitter.on(':').limit(3).splitToList(line);
            String controllers = idControllersPath.get(1);
            if (controllers.isEmpty() || controllers.matches("(.*,)?memory(,.*)?")) {
                CgroupFiles files = controllers.isEmpty() ? V2 : V1;
                Path mount = root.resolve(files.mount());
                // Every ancestor's limit binds too. A container may see only the last of them, as the mount itself.
                Path group = mount.resolve("." + idControllersPath.get(2)).normalize();
                for (; group != null && group.startsWith(mount); group = group.getParent()) {
                    least = Math.min(least, roomIn(group, files));
                }
            }
        }
        return least;
    }

    private static long roomIn(Path group, CgroupFiles files) {
        OptionalLong limit = number(group.resolve(files.limit()), "", 0);
        if (limit.isEmpty()) {
            return Long.MAX_VALUE;
        }
        Path stat = group.resolve("memory.stat");
        long used = number(group.resolve(files.usage()), "", 0).orElse(0)
                - number(stat, files.statPrefix() + "active_file", 1).orElse(0)
                - number(stat, files.statPrefix() + "inactive_file", 1).orElse(0);
        return limit.getAsLong() - Math.clamp(used, 0, limit.getAsLong());
    }

    /** A column of the line that starts with the key, or of the first line if the key is empty. */
    private static OptionalLong number(Path file, String key, int column) {
        for (String line : lines(file)) {
            List<String> words = WORDS.splitToList(line);
            if (words.size() > column && (key.isEmpty() || key.equals(words.getFirst()))) {
                Long number = Longs.tryParse(words.get(column));
                return number == null ? OptionalLong.empty() : OptionalLong.of(number);
            }
        }
        return OptionalLong.empty();
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
