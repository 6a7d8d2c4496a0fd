package io.sealgrid.kernels.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class NumaTest {
    @TempDir
    Path sysfs;

    @Test
    void readsNodesCpusAndCards() throws IOException {
        write("devices/system/node/has_memory", "0-1,4");
        write("devices/system/node/node1/cpulist", "2-4,10");
        write("bus/pci/devices/0000:3b:00.0/numa_node", "1");
        write("bus/pci/devices/0000:af:00.0/numa_node", "-1");
        Numa numa = new Numa(sysfs);
        assertThat(numa.nodes()).containsExactly(0, 1, 4);
        assertThat(numa.cpusOf(1)).containsExactly(2, 3, 4, 10);
        assertThat(numa.cpusOf(4)).isEmpty();
        assertThat(numa.nodeOfPciDevice("0000:3B:00.0")).hasValue(1);
        assertThat(numa.nodeOfPciDevice("00000000:3B:00.0")).hasValue(1);
        assertThat(numa.nodeOfPciDevice("0000:AF:00.0")).isEmpty();
        assertThat(numa.nodeOfPciDevice("0000:01:00.0")).isEmpty();
    }

    @Test
    void leavesAHostWithOneNodeOrNoSysfsAlone() throws IOException {
        write("devices/system/node/has_memory", "0");
        write("devices/system/node/node0/cpulist", "0");
        for (Numa numa : List.of(new Numa(sysfs), new Numa(sysfs.resolve("absent")))) {
            assertThat(numa.placementOn(List.of(0))).isSameAs(Placement.FIRST_TOUCH);
            assertThat(numa.bindCurrentThread(0)).isFalse();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void bindsAThreadOnlyToCpusThatItMayUse() throws Exception {
        int cpu = NumaCalls.affinity().length() - 1;
        write("devices/system/node/has_memory", "0-1");
        write("devices/system/node/node0/cpulist", "8000");
        write("devices/system/node/node1/cpulist", cpu + ",8001");
        FutureTask<List<String>> status = new FutureTask<>(() -> {
            assertThat(new Numa(sysfs).bindCurrentThread(0)).isFalse();
            assertThat(new Numa(sysfs).bindCurrentThread(1)).isTrue();
            return Files.readAllLines(Path.of("/proc/thread-self/status"));
        });
        Thread.ofPlatform().start(status);
        assertThat(status.get()).contains("Cpus_allowed_list:\t" + cpu);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theKernelRecordsThePlacementOfABlock() throws IOException {
        try (MemoryBlock probe = MemoryBlock.allocate(1)) {
            assumeTrue(NumaCalls.interleave(probe.pages(), BitSet.valueOf(new long[] {1})), "mbind is not allowed");
        }
        write("devices/system/node/has_memory", "0-1");
        try (MemoryBlock block = MemoryBlock.allocate(1, new Numa(sysfs).placementOn(List.of(0, 7)))) {
            assertThat(Files.readString(Path.of("/proc/self/numa_maps")))
                    .containsPattern(Long.toHexString(block.pages().address()) + " interleave:0\\s");
        }
    }

    private void write(String file, String content) throws IOException {
        Files.createDirectories(sysfs.resolve(file).getParent());
        Files.writeString(sysfs.resolve(file), content + "\n");
    }
}
