package io.sealgrid.node.internal.journal;

import static io.sealgrid.node.internal.journal.SampleJobs.oneOf;
import static io.sealgrid.node.testing.TestFarm.await;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.sealgrid.client.internal.jobs.History;
import io.sealgrid.client.internal.jobs.JobBoard;
import io.sealgrid.client.internal.jobs.RecentJobs;
import io.sealgrid.client.internal.wire.JobMessages.Activity;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Question;
import io.sealgrid.client.internal.wire.JobMessages.Usage;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JournalTest {
    private static final long START = Instant.parse("2026-12-01T00:00:00Z").toEpochMilli();
    private static final Duration FOR_GOOD = Duration.ofDays(999_999);
    private static final Filter ALL = Filter.newBuilder().setLimit(100_000).build();
    private static final List<Job> FEW = SampleJobs.of(1, 20, START);
    private static final Job CUT_OFF = FEW.getFirst().toBuilder()
            .setId("cut-off")
            .setState(Job.State.WAITING)
            .clearAttempts()
            .build();

    @TempDir
    Path folder;

    /** Writes what the kept journal holds, and then dies as if it were killed. */
    public static void main(String[] args) throws InterruptedException {
        Journal journal = Journal.open(Path.of(args[0]), FOR_GOOD);
        journal.record(CUT_OFF);
        FEW.forEach(journal::record);
        await(() -> journal.list(ALL).size() == FEW.size());
        Runtime.getRuntime().halt(9);
    }

    @Test
    void answersAsTheHistoryInMemoryDoes() throws InterruptedException {
        List<Job> jobs = SampleJobs.of(2, 300, START);
        RecentJobs plain = new RecentJobs();
        jobs.forEach(plain::record);
        Random random = new Random(3);
        try (Journal journal = Journal.open(folder.resolve("a ?b=c#%20.db"), FOR_GOOD)) {
            jobs.forEach(journal::record);
            await(() -> journal.list(ALL).size() == jobs.size());

            int found = 0;
            for (int i = 0; i < 400; i++) {
                Filter filter = filter(oneOf(jobs, random), random);
                assertThat(journal.list(filter)).as("%s", filter).isEqualTo(plain.list(filter));
                found += plain.list(filter).isEmpty() ? 0 : 1;
            }
            assertThat(found).isGreaterThan(200);
            long secondDay = Duration.ofMillis(START).toDays() + 1;
            assertThat(sums(journal.usage(secondDay))).isNotEmpty().isEqualTo(sums(plain.usage(secondDay)));
            assertBacklogIsThatOf(jobs, journal);
            assertBacklogIsThatOf(jobs, plain);
        }
    }

    @Test
    void outlivesTheDeathOfItsProcess() throws Exception {
        Path file = folder.resolve(Journal.FILE);
        Process writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "--class-path=" + System.getProperty("java.class.path"),
                        JournalTest.class.getName(),
                        file.toString())
                .start();

        assertThat(writer.waitFor()).isEqualTo(9);
        assertHoldsWhatMainWrote(file);
    }

    @Test
    void opensAKeptFileOfVersion1() throws IOException {
        Path file = folder.resolve(Journal.FILE);
        Files.write(file, Resources.toByteArray(Resources.getResource(JournalTest.class, "version-1.db")));

        assertHoldsWhatMainWrote(file);
    }

    @Test
    void refusesAFileOfALaterRelease() throws Exception {
        Path later = folder.resolve("later.db");
        try (Database database = Database.forWriting(later)) {
            database.update("PRAGMA user_version = " + (Database.VERSION + 1));
            database.commit();
        }

        assertThatThrownBy(() -> Journal.open(later, FOR_GOOD))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("is a journal of version " + (Database.VERSION + 1));
    }

    @Test
    void aDamagedFileStopsNothingAndIsLeftAsItIsUntilItIsMoved() throws Exception {
        String notes = "some notes, of a length that a header might have";
        Path file = Files.writeString(folder.resolve(Journal.FILE), notes);
        try (Journal journal = Journal.open(file, FOR_GOOD)) {
            FEW.forEach(journal::record);
            assertThat(journal.fault()).contains("is no journal; move it away");

            Path moved = Files.move(file, folder.resolve("moved"));

            await(() -> journal.fault().isEmpty());
            assertThat(journal.list(ALL)).hasSameSizeAs(FEW);
            assertThat(moved).hasContent(notes);
        }
    }

    @Test
    void aDiskThatTakesNothingHoldsUpNobodyAndIsCaughtUpWith() throws Exception {
        Path file = folder.resolve("not yet").resolve(Journal.FILE);
        try (Journal journal = Journal.open(file, FOR_GOOD)) {
            FEW.forEach(journal::record);
            for (int i = 0; i < 2 * Journal.MAX_QUEUED; i++) {
                journal.record(CUT_OFF);
            }
            journal.record(CUT_OFF.toBuilder().setState(Job.State.PROVED).build());
            assertThat(journal.fault()).startsWith("cannot write its journal: ");

            Files.createDirectory(file.getParent());
            await(() -> journal.fault().startsWith("its journal has missed "));
            assertThat(journal.list(ALL)).hasSameSizeAs(FEW);
        }
        try (Journal journal = Journal.open(file, FOR_GOOD)) {
            assertThat(journal.startingWith("cut"))
                    .as("a job whose end was missed")
                    .noneMatch(job -> job.getState() == Job.State.FAILED);
        }
    }

    @Test
    void forgetsWhatIsOlderThanItsTime() throws InterruptedException {
        Path file = folder.resolve(Journal.FILE);
        long now = System.currentTimeMillis();
        List<Job> fresh = SampleJobs.of(5, 5, now - 2 * SampleJobs.SPAN_MILLIS);
        try (Journal journal = Journal.open(file, FOR_GOOD)) {
            SampleJobs.of(4, 5, now - Duration.ofDays(100).toMillis()).forEach(journal::record);
            fresh.forEach(journal::record);
            await(() -> journal.list(ALL).size() == 10);
        }
        try (Journal journal = Journal.open(file, Duration.ofDays(90))) {
            await(() -> journal.list(ALL).size() < 10);

            assertThat(journal.list(ALL))
                    .extracting(Job::getId)
                    .hasSameElementsAs(fresh.stream().map(Job::getId).toList());
            assertThat(sums(journal.usage(0)))
                    .isEqualTo(sums(fresh.stream().map(RecentJobs::usageOf).toList()));
        }
    }

    private static void assertHoldsWhatMainWrote(Path file) {
        try (Journal journal = Journal.open(file, FOR_GOOD)) {
            assertThat(FEW)
                    .allSatisfy(
                            job -> assertThat(journal.startingWith(job.getId())).containsExactly(job));
            assertThat(journal.startingWith("cut")).singleElement().satisfies(job -> {
                assertThat(job.getState()).isEqualTo(Job.State.FAILED);
                assertThat(job.getReason()).contains("process died");
            });
            assertThat(journal.usage(0).stream().mapToLong(Usage::getGpuMillis).sum())
                    .isEqualTo(FEW.stream().mapToLong(Job::getGpuMillis).sum() + CUT_OFF.getGpuMillis());
            assertBacklogIsThatOf(journal.list(ALL), journal);
        }
    }

    private static void assertBacklogIsThatOf(List<Job> jobs, History history) {
        Period period = Period.newBuilder()
                .setStartMillis(START + 5_000_000)
                .setStepMillis(1_800_000)
                .setSteps(100)
                .build();
        JobBoard board = new JobBoard();
        board.setJournal(history);
        Activity activity =
                board.answer(Question.newBuilder().setActivity(period).build()).getActivity(0);
        for (int step = 0; step < period.getSteps(); step++) {
            long end = period.getStartMillis() + (step + 1) * period.getStepMillis();
            assertThat(activity.getBacklog(step))
                    .isEqualTo(jobs.stream()
                            .filter(job -> job.getSubmittedMillis() < end && job.getEndedMillis() >= end)
                            .count());
            assertThat(activity.getSectors(step))
                    .isEqualTo(jobs.stream()
                            .filter(RecentJobs::isProvedSector)
                            .filter(job ->
                                    job.getEndedMillis() < end && job.getEndedMillis() >= end - period.getStepMillis())
                            .count());
        }
    }

    private static Filter filter(Job near, Random random) {
        Filter.Builder filter = Filter.newBuilder().setLimit(1 + random.nextInt(60));
        List<String> texts = List.of(
                "POREP",
                "%",
                "_",
                "!",
                "0%_",
                "12",
                "7",
                "007",
                "Ü",
                "'",
                near.getId().substring(0, 3));
        List<Runnable> conditions = List.of(
                () -> filter.addStates(near.getState()).addStates(Job.State.WAITING),
                () -> filter.setKind(near.getKind()),
                () -> filter.setMiner(near.getMiner()),
                () -> filter.setSector(near.getSector()),
                () -> filter.setText(oneOf(texts, random)),
                () -> filter.setSinceMillis(near.getSubmittedMillis()),
                () -> filter.setBeforeMillis(near.getSubmittedMillis()).setBeforeId(near.getId()));
        conditions.stream().filter(_ -> random.nextInt(4) == 0).forEach(Runnable::run);
        return filter.build();
    }

    private static Map<List<Object>, List<Long>> sums(List<Usage> rows) {
        return rows.stream()
                .collect(toMap(
                        row -> List.<Object>of(row.getDay(), row.hasMiner(), row.getMiner(), row.getKind()),
                        row -> List.of(row.getProved(), row.getFailed(), row.getGpuMillis()),
                        (a, b) -> List.of(a.get(0) + b.get(0), a.get(1) + b.get(1), a.get(2) + b.get(2))));
    }
}
