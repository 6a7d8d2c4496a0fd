package io.sealgrid.node.doctor;

import static io.sealgrid.node.doctor.Finding.Level.FAIL;
import static io.sealgrid.node.doctor.Finding.Level.OK;
import static io.sealgrid.node.doctor.Finding.Level.WARN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On made-up hosts. */
class HostChecksTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path root;

    @Test
    void anOldCpuFailsAndASingleOneIsSlow() throws IOException {
        assertThat(host("proc/cpuinfo", "flags\t\t: sse2 bmi2").cpu(8).level()).isEqualTo(FAIL);
        assertThat(host("proc/cpuinfo", "flags\t\t: adx bmi2").cpu(8).level()).isEqualTo(OK);
        assertThat(host("proc/cpuinfo", "flags\t\t: adx bmi2").cpu(1).level()).isEqualTo(WARN);
    }

    @Test
    void memoryThatIsOnlyTakenIsAWarning() throws IOException {
        HostChecks host = host("proc/meminfo", "MemAvailable: %d kB".formatted(10 * GIB / 1024));

        assertThat(host.memory(9 * GIB, 64 * GIB).level()).isEqualTo(OK);
        assertThat(host.memory(45 * GIB, 64 * GIB).level()).isEqualTo(WARN);
        assertThat(host.memory(45 * GIB, 32 * GIB).level()).isEqualTo(FAIL);
        assertThat(host.memory(45 * GIB, 32 * GIB).text()).contains("45.0 GiB", "32.0 GiB");
    }

    @Test
    void hugePagesThatAreOffComeWithTheCommand() throws IOException {
        String file = "sys/kernel/mm/transparent_hugepage/enabled";

        assertThat(host(file, "always madvise [never]").hugePages().remedy()).isEqualTo("echo madvise > /" + file);
        assertThat(host(file, "always [madvise] never").hugePages().level()).isEqualTo(OK);
    }

    @Test
    void lowLimitsAreNamed() throws IOException {
        String limits = "Max open files   %s   524288   files\nMax address space   %s   unlimited   bytes";

        assertThat(host("proc/self/limits", limits.formatted(1024, 8 * GIB)).limits())
                .extracting(Finding::level)
                .containsExactly(WARN, WARN);
        assertThat(host("proc/self/limits", limits.formatted(65536, "unlimited"))
                        .limits())
                .extracting(Finding::level)
                .containsExactly(OK);
    }

    @Test
    void theMountThatHoldsTheTemporaryFolderDecides() throws IOException {
        Path temp = Files.createDirectory(root.resolve("t mp")).toRealPath();
        String mounts = "disk / ext4 %s 0 0\ntmpfs " + temp.toString().replace(" ", "\\040") + "%s tmpfs %s 0 0";

        assertThat(host("proc/self/mounts", mounts.formatted("rw", "", "rw,noexec"))
                        .temp(temp)
                        .level())
                .isEqualTo(FAIL);
        assertThat(host("proc/self/mounts", mounts.formatted("noexec", "", "rw"))
                        .temp(temp)
                        .level())
                .isEqualTo(OK);
        assertThat(host("proc/self/mounts", mounts.formatted("rw", "2", "noexec"))
                        .temp(temp)
                        .level())
                .isEqualTo(OK);
        assertThat(new HostChecks(root).temp(root.resolve("absent")).level()).isEqualTo(FAIL);
    }

    @Test
    void aCacheThatCannotBeMadeIsAWarning() throws IOException {
        HostChecks host = host("file", "");

        assertThat(host.cache(root.resolve("new/digests")).level()).isEqualTo(OK);
        assertThat(host.cache(root.resolve("file/digests")).level()).isEqualTo(WARN);
    }

    @Test
    void onlyAGpuInANarrowSlotIsNamed() throws IOException {
        pciDevice("0000:01:00.0", "0x10de", "0x030200", 4);
        pciDevice("0000:01:00.1", "0x10de", "0x040300", 4);
        pciDevice("0000:02:00.0", "0x10de", "0x030000", 16);
        pciDevice("0000:03:00.0", "0x1a03", "0x030000", 1);

        assertThat(new HostChecks(root).narrowLinks())
                .singleElement()
                .asString()
                .contains("0000:01:00.0 has 4 of its 16");
    }

    private void pciDevice(String address, String vendor, String kind, int width) throws IOException {
        String folder = "sys/bus/pci/devices/" + address;
        host(folder + "/vendor", vendor);
        host(folder + "/class", kind);
        host(folder + "/current_link_width", String.valueOf(width));
        host(folder + "/max_link_width", "16");
    }

    private HostChecks host(String file, String content) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), content + "\n");
        return new HostChecks(root);
    }
}
