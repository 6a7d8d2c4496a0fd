package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Heap that survives a full collection, the whole process with its heap touched from the start, threads and files. */
record ResourceUse(long heapMib, long residentMib, long threads, long openFiles) {
    /** Leaves the classes and the threads' names in {@code record}, to tell what grows. */
    static ResourceUse of(ProcessHandle process, Path record) throws IOException, InterruptedException {
        String histogram = NamespaceNetwork.run(
                List.of(),
                "'%s/bin/jcmd' %d GC.class_histogram >'%s' && tail -n 1 '%3$s' && cat /proc/%2$d/task/*/comm | sort >>'%3$s'"
                        .formatted(System.getProperty("java.home"), process.pid(), record));
        long bytes = Long.parseLong(Pattern.compile("Total +\\d+ +(\\d+)")
                .matcher(histogram)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        long residentKib = Long.parseLong(
                NamespaceNetwork.run(List.of(), "awk '/^VmRSS/ { print $2 }' /proc/%d/status".formatted(process.pid()))
                        .strip());
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"));
                Stream<Path> files = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
            return new ResourceUse(bytes >> 20, residentKib >> 10, threads.count(), files.count());
        }
    }

    /** Ignite's pools grow and shrink by a few threads, and each of its instances has more than thirty. */
    void assertFlatSince(ResourceUse early) {
        assertThat(heapMib).as("heap in MiB").isLessThanOrEqualTo(early.heapMib + 16);
        assertThat(residentMib).as("resident MiB").isLessThanOrEqualTo(early.residentMib + 96);
        assertThat(threads).as("threads").isLessThanOrEqualTo(early.threads + 24);
        assertThat(openFiles).as("open files").isLessThanOrEqualTo(early.openFiles + 8);
    }
}
