package io.sealgrid.proofs.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostMemoryTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path root;

    @BeforeEach
    void aHostWith60GiBToSpare() throws IOException {
        write("proc/meminfo", "MemTotal:       99999999 kB\nMemFree:  5 kB\nMemAvailable:   " + (60 << 20) + " kB");
    }

    @Test
    void withoutALimitTheHostDecides() throws IOException {
        write("proc/self/cgroup", "0::/node");
        write("sys/fs/cgroup/node/memory.max", "max");
        HostMemory memory = new HostMemory(root);
        memory.require(60 * GIB, "the key");
        assertThatThrownBy(() -> memory.require(61 * GIB, "the key"))
                .isInstanceOf(NotEnoughMemoryException.class)
                .hasMessage("the key needs 61.0 GiB of memory, but the host can spare only 60.0 GiB");
    }

    @Test
    void theTightestAncestorBindsInVersion2AndCachedFilesAreFree() throws IOException {
        write("proc/self/cgroup", "0::/farm/node");
        write("sys/fs/cgroup/farm/node/memory.max", 50 * GIB);
        write("sys/fs/cgroup/farm/memory.max", 40 * GIB);
        write("sys/fs/cgroup/farm/memory.current", 39 * GIB);
        write("sys/fs/cgroup/farm/memory.stat", "file 1\ninactive_file " + 30 * GIB + "\nactive_file " + 5 * GIB);
        assertThatThrownBy(() -> new HostMemory(root).require(44 * GIB, "the key"))
                .hasMessageEndingWith("cgroup leaves only 36.0 GiB");
    }

    @Test
    void aVersion1ContainerSeesItsOwnGroupAsTheMount() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 8 * GIB);
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", 3 * GIB);
        write("sys/fs/cgroup/memory/memory.stat", "inactive_file 7\ntotal_inactive_file " + GIB);
        assertThat(new HostMemory(root).available()).isEqualTo(6 * GIB);
    }

    @Test
    void theCacheOfZfsIsFree() throws IOException {
        write("proc/spl/kstat/zfs/arcstats", "name type data\nc_min  4  " + GIB + "\nsize  4  " + 11 * GIB);
        assertThat(new HostMemory(root).available()).isEqualTo(70 * GIB);
    }

    @Test
    void aSystemThatDoesNotTellIsNotRefused() {
        assertThat(new HostMemory(root.resolve("absent")).available()).isEqualTo(Long.MAX_VALUE);
    }

    private void write(String file, Object content) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), content + "\n");
    }
}
