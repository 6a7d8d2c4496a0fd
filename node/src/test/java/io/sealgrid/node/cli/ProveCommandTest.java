package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code prove --cluster} against a node with a simulated device. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProveCommandTest {
    private static final ForgingDevice DEVICE = new ForgingDevice("GPU-0", 3);
    private static final TestFarm FARM = new TestFarm();

    @TempDir
    static Path folder;

    @BeforeAll
    static void startFarm() {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        FARM.addNode(DEVICE);
    }

    @AfterAll
    static void stopFarm() {
        FARM.close();
    }

    @Test
    void printsALineOfHexForEachJobInOrder() throws IOException {
        DEVICE.onPartition(Partition::prove);
        Path[] jobs = Stream.of("sealed-2KiB-ni", "sealed-2KiB", "sealed-2KiB-v1", "sealed-2KiB-synthetic")
                .map(name -> ReferenceFiles.writeJob(name, folder))
                .toArray(Path[]::new);

        Run run = prove((Object[]) jobs);

        assertThat(run.status()).isZero();
        assertThat(run.err()).contains("proving: 100%", "13 on GPU-0 of node " + FARM.address());
        List<String> lines = run.out().lines().toList();
        assertThat(lines).hasSameSizeAs(jobs);
        for (int i = 0; i < jobs.length; i++) {
            Path proof = Files.writeString(folder.resolve("proof"), lines.get(i));
            assertThat(Run.of("verify", jobs[i], proof, "--params", folder, "--test-params")
                            .out())
                    .isEqualTo("valid\n");
        }
    }

    @Test
    void aDamagedPathIsBadInputAndKeepsTheProofsBeforeIt() throws IOException {
        DEVICE.onPartition(Partition::solveAndProve);

        Run run = prove(ReferenceFiles.writeJob("sealed-2KiB", folder), DamagedJob.write(folder));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).matches("[0-9a-f]{384}\n");
        assertThat(run.err()).containsPattern("damaged.json: partition 0, challenge 0: .*path");
    }

    @Test
    void aMissedDeadlineIsAFailedJob() {
        DEVICE.onPartition(_ -> {});

        Run run = prove("--fresh", "--timeout=1", "--priority=high", ReferenceFiles.writeJob("sealed-2KiB", folder));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("sealed-2KiB.json: the deadline of 1.0 s has passed");
    }

    private static Run prove(Object... jobs) {
        Stream<Object> command = Stream.of("prove", "--params", folder, "--test-params", "--cluster", FARM.address());
        return Run.of(Stream.concat(command, Stream.of(jobs)).toArray());
    }
}
