package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.net.URI;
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

        Run run = prove("--fresh", jobs[0], jobs[1], jobs[2], jobs[3]);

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
    void aggregateGivesWhatTheChainTakesAndNeedsTheSrsFileOnlyForThat(@TempDir Path jobs) throws IOException {
        DEVICE.onPartition(Partition::prove);
        Path job = ReferenceFiles.writeJob("sealed-2KiB-ni", jobs);
        Path proof = jobs.resolve("sealed-2KiB-ni.json.proof");
        ReferenceFiles.writeJob("sealed-2KiB", jobs);

        Run without = prove(jobs, "--out", jobs, "--aggregate");
        Path srs = ReferenceFiles.writeAggregationFile(folder);
        Run with = prove(jobs, "--out", jobs, "--aggregate");
        Run again = prove(jobs, "--out", jobs, "--aggregate");
        Run verdict = Run.of("verify", job, proof, "--params", folder, "--test-params");
        Files.delete(srs);

        assertThat(without.err())
                .contains("for aggregation: it is missing")
                .endsWith("1 proved, 0 skipped, 1 failed\n");
        assertThat(with.err()).endsWith("1 proved, 1 skipped, 0 failed\n");
        assertThat(again.err()).endsWith("0 proved, 2 skipped, 0 failed\n");
        assertThat(Files.readString(proof).strip()).hasSize(2 * 14164);
        assertThat(verdict.out()).isEqualTo("valid\n");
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

    @Test
    void outGoesOnPastBadFilesAndASecondRunSkipsWhatIsDone(@TempDir Path jobs) throws IOException {
        DEVICE.onPartition(Partition::solveAndProve);
        Files.writeString(jobs.resolve("a-cut.json"), "{\"SectorNum\":");
        Files.writeString(jobs.resolve(".unfinished"), "");
        Files.createDirectory(jobs.resolve("subfolder"));
        DamagedJob.write(jobs);
        ReferenceFiles.writeJob("porep-8MiB", jobs);
        Path good = ReferenceFiles.writeJob("sealed-2KiB", jobs);
        Path proof = jobs.resolve("sealed-2KiB.json.proof");

        Run first = prove(jobs, "--out", jobs);
        String written = Files.readString(proof);
        Run second = prove(jobs, "--out", jobs);

        assertThat(first.out()).isEqualTo("proved " + proof + "\n");
        assertThat(first.err())
                .contains(
                        "a-cut.json: the job is cut short",
                        "damaged.json: partition 0",
                        "for porep-8MiB: it is missing")
                .endsWith("1 proved, 0 skipped, 3 failed\n");
        assertThat(first.status()).isEqualTo(2);
        assertThat(Run.of("verify", good, proof, "--params", folder, "--test-params")
                        .out())
                .isEqualTo("valid\n");
        assertThat(second.out()).isEqualTo("skipped " + proof + "\n");
        assertThat(second.err()).endsWith("0 proved, 1 skipped, 3 failed\n");
        assertThat(proof).hasContent(written);
    }

    @Test
    void aFileThatDoesNotProveItsJobIsSetAside(@TempDir Path out) throws IOException {
        DEVICE.onPartition(Partition::prove);
        String another = ReferenceFiles.jobAnswers("sealed-2KiB-v1").getFirst().proof();
        Path proof = Files.writeString(out.resolve("sealed-2KiB.json.proof"), another);

        Run run = prove(ReferenceFiles.writeJob("sealed-2KiB", folder), "--out", out);

        assertThat(run.out()).isEqualTo("proved " + proof + "\n");
        assertThat(run.status()).isZero();
        assertThat(out.resolve("sealed-2KiB.json.proof.old")).hasContent(another);
        assertThat(out.toFile().list()).hasSize(2);
    }

    @Test
    void outGoesOnPastAProofThatItCannotWrite(@TempDir Path jobs, @TempDir Path out) throws IOException {
        DEVICE.onPartition(Partition::prove);
        for (String name : List.of("a".repeat(252), "blocked", "good")) {
            Files.write(jobs.resolve(name), ReferenceFiles.job("sealed-2KiB"));
        }
        Files.writeString(out.resolve("blocked.proof"), "stale");
        Files.createDirectories(out.resolve("blocked.proof.old/in-the-way"));

        Run run = prove(jobs, "--out", out);

        assertThat(run.out()).isEqualTo("proved " + out.resolve("good.proof") + "\n");
        assertThat(run.err())
                .contains("aaa.proof: the name is too long; ", "1 proved, 0 skipped, 2 failed")
                .containsPattern("blocked: cannot write .*blocked.proof.old: .*; the proof is [0-9a-f]{384}")
                .doesNotContain("Exception");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void aNameThatIsNotUtf8KeepsItsBytes(@TempDir Path jobs, @TempDir Path out) throws IOException {
        DEVICE.onPartition(Partition::prove);
        List<String> latin1 = List.of("caf%E9", "caf%E8");
        for (String name : latin1) {
            Files.write(Path.of(URI.create(jobs.toUri() + name)), ReferenceFiles.job("sealed-2KiB"));
        }

        assertThat(prove(jobs, "--out", out).err()).endsWith("2 proved, 0 skipped, 0 failed\n");
        assertThat(prove(jobs, "--out", out).err()).endsWith("0 proved, 2 skipped, 0 failed\n");

        assertThat(latin1).allMatch(name -> Files.exists(Path.of(URI.create(out.toUri() + name + ".proof"))));
    }

    @Test
    void workThatIsAllDoneNeedsNoNodeAndNoProvingKey(@TempDir Path out) throws IOException {
        Path job = ReferenceFiles.writeJob("sealed-2KiB", folder);
        Files.writeString(
                out.resolve("sealed-2KiB.json.proof"),
                ReferenceFiles.jobAnswers("sealed-2KiB").getFirst().proof());

        assertThat(Run.of("prove", job, "--out", out, "--params", folder, "--test-params")
                        .status())
                .isZero();
        assertThat(Run.of("prove", job, "--out", out, "--params", folder, "--test-params", "--fresh")
                        .err())
                .contains(".params for porep-2KiB: it is missing");
    }

    @Test
    void twoJobsOfOneNameNeverShareAFile(@TempDir Path other, @TempDir Path out) throws IOException {
        DEVICE.onPartition(Partition::prove);
        Path namesake = Files.write(other.resolve("sealed-2KiB.json"), ReferenceFiles.job("sealed-2KiB-v1"));

        Run run = prove(ReferenceFiles.writeJob("sealed-2KiB", folder), namesake, "--out", out);

        assertThat(run.err())
                .contains(namesake + ": an earlier job's proof also goes to", "1 proved, 0 skipped, 1 failed");
    }

    @Test
    void aFolderWithoutOutNamesEachLine(@TempDir Path jobs) throws IOException {
        DEVICE.onPartition(Partition::prove);
        assertThat(prove(jobs).err()).contains("has no job files");
        Files.writeString(jobs.resolve("notes.txt"), "notes");
        Path job = ReferenceFiles.writeJob("sealed-2KiB", jobs);

        Run run = prove(jobs);

        assertThat(run.out()).matches("[0-9a-f]{384}  \\Q" + job + "\\E\n");
        Path line = Files.writeString(jobs.resolve("line"), run.out());
        assertThat(Run.of("verify", job, line, "--params", folder, "--test-params")
                        .out())
                .isEqualTo("valid\n");
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void standardInputIsAJobThatItsSectorNames(@TempDir Path out) {
        DEVICE.onPartition(Partition::prove);
        byte[] job = ReferenceFiles.bytes("jobs/sealed-2KiB.json.xz");

        assertThat(proveReading(job, "-").out()).matches("[0-9a-f]{384}\n");
        assertThat(proveReading(job, "-", "--out", out).out())
                .isEqualTo("proved " + out.resolve("f01000-1.proof") + "\n");
        assertThat(proveReading(job, "-", "-").err()).contains("only once");
    }

    @Test
    void anOutThatIsNoFolderIsRefusedBeforeAnyWork() {
        Path job = ReferenceFiles.writeJob("sealed-2KiB", folder);

        Run run = prove(job, "--out", job);

        assertThat(run.err()).startsWith("sealgrid: cannot create the folder");
        assertThat(run.status()).isEqualTo(2);
    }

    private static Run prove(Object... jobs) {
        return proveReading(new byte[0], jobs);
    }

    private static Run proveReading(byte[] input, Object... jobs) {
        Stream<Object> command = Stream.of("prove", "--params", folder, "--test-params", "--cluster", FARM.address());
        return Run.reading(input, Stream.concat(command, Stream.of(jobs)).toArray());
    }
}
