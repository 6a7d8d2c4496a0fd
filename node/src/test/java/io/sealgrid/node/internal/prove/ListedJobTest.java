package io.sealgrid.node.internal.prove;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.porep.Sector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListedJobTest {
    @Test
    void theEndOfALongListIsReadAgainUnlessItIsAPipe(@TempDir Path folder) throws IOException {
        Sector sector = TestFarm.sector("sealed-2KiB");
        Path early = Files.createFile(folder.resolve("early"));
        Path late = Files.createFile(folder.resolve("late"));
        List<Path> files = new ArrayList<>(Collections.nCopies(ListedJob.MAX_KEPT_MEGABYTES, early));
        files.addAll(List.of(late, Path.of("/dev/null")));
        List<Path> read = new ArrayList<>();

        List<ListedJob> jobs = ListedJob.readAll(
                files,
                file -> {
                    read.add(file);
                    return sector;
                },
                _ -> true,
                Assertions::fail);
        assertThat(read).isEqualTo(files);
        read.clear();

        assertThat(jobs).allMatch(job -> job.sector().get().equals(sector));
        assertThat(read).containsExactly(late);
    }
}
