package io.sealgrid.node.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.HashCode;
import io.sealgrid.client.Priority;
import io.sealgrid.node.internal.intake.IntakeJob.Step;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** There is no farm, so jobs stay once they have been read. */
@Timeout(60)
class IntakeTest {
    private static final ProofJob SECTOR = TestFarm.sector("sealed-2KiB");

    /** Sealing gets a quarter, which is three such sectors. */
    private static final IntakeRules RULES =
            new IntakeRules(12 * HeapCost.of(SECTOR), 6, Duration.ofMinutes(10), Map.of());

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Intake intake = new Intake(new CompletableFuture<>(), RULES);

    @AfterEach
    void close() {
        intake.close();
    }

    @Test
    void aJobClaimsWhatReadingTakesAndKeepsWhatItBecomes() throws Exception {
        List<IntakeJob> jobs = Stream.of("a", "b", "c")
                .map(name -> submit(name, Priority.NORMAL, 2))
                .toList();

        jobs.get(1).admitted().get();
        assertThat(jobs.get(2).step()).isEqualTo(Step.WAITING_FOR_MEMORY);

        jobs.get(0).cancel();
        jobs.get(2).admitted().get();
        assertThat(events).filteredOn(event -> event.startsWith("read")).containsExactly("read a", "read b", "read c");
    }

    @Test
    void memoryGoesByPriorityAndThenByArrival() throws Exception {
        IntakeJob first = submit("first", Priority.NORMAL, 100);
        IntakeJob low = submit("low", Priority.LOW, 100);
        IntakeJob early = submit("early", Priority.NORMAL, 100);
        IntakeJob late = submit("late", Priority.NORMAL, 100);
        IntakeJob high = submit("high", Priority.HIGH, 100);

        for (IntakeJob job : List.of(first, high, early, late, low)) {
            job.admitted().get();
            assertThat(intake.unfinished())
                    .filteredOn(other -> other.step() != Step.WAITING_FOR_MEMORY)
                    .containsExactly(job);
            job.cancel();
        }
    }

    @Test
    void everyPayloadIsClosedWhetherItsJobIsJoinedRefusedOrCancelled() throws Exception {
        List<IntakeJob> jobs = IntStream.range(0, RULES.maxUnfinished())
                .mapToObj(i -> submit("job " + i, Priority.NORMAL, 1))
                .toList();

        assertThat(submit("job 5", Priority.NORMAL, 1)).isSameAs(jobs.getLast());
        assertThatThrownBy(() -> submit("one more", Priority.HIGH, 1)).isInstanceOf(IntakeFullException.class);
        intake.close();

        assertThat(jobs)
                .allSatisfy(job -> assertThatThrownBy(job.outcome()::get).hasMessageContaining("cancelled"));
        assertThat(intake.unfinished()).isEmpty();
        TestFarm.await(
                () -> events.stream().filter(event -> event.startsWith("close")).count() == jobs.size() + 2);
    }

    /** Reading it takes so many times the memory that it keeps. */
    private IntakeJob submit(String name, Priority priority, int readingFactor) {
        Payload payload = new Payload() {
            @Override
            public long readingBytes() {
                return readingFactor * HeapCost.of(SECTOR);
            }

            @Override
            public ProofJob read() {
                events.add("read " + name);
                return SECTOR;
            }

            @Override
            public void close() {
                events.add("close " + name);
            }
        };
        return intake.submit(JobRequest.forChain(
                CircuitId.Kind.POREP, name, priority, Optional.of(HashCode.fromInt(name.hashCode())), payload));
    }
}
