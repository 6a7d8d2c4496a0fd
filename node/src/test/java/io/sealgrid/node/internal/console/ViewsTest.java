package io.sealgrid.node.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.client.internal.wire.JobMessages.Answer;
import io.sealgrid.client.internal.wire.JobMessages.Backlog;
import io.sealgrid.client.internal.wire.JobMessages.Card;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.node.internal.jobs.Poll;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsTest {
    private static final Instant NOW = Instant.parse("2026-12-01T12:00:00Z");

    @Test
    void aCardIsComparedWithItsModelOnTheSameCircuitAlone() {
        Answer cards = Answer.newBuilder()
                .addCards(card("a", "porep-32GiB", 900))
                .addCards(card("b", "porep-32GiB", 900).setCelsius(88))
                .addCards(card("c", "porep-32GiB", 900))
                .addCards(card("slow", "porep-32GiB", 1800))
                .addCards(card("post", "window-32GiB", 4000))
                .addCards(card("small", "porep-32GiB", 5000))
                .build();
        Look look = look(
                cards,
                device("a", "H100"),
                device("b", "H100"),
                device("c", "H100"),
                device("slow", "H100"),
                device("post", "H100"),
                device("small", "A4000"));

        assertThat(DevicesView.of(look).nodes().getFirst().devices().stream().map(one -> String.valueOf(one.speed())))
                .containsExactly("1.0", "1.0", "1.0", "0.5", "null", "null");
        assertThat(OverviewView.of(look).problems())
                .extracting(Problem::text)
                .containsExactly(
                        "b of node n is at 88 °C.",
                        "slow of node n proves at 50% of the speed of the other cards of its model.");
    }

    @Test
    void aLateOrFailedPoStComesFirstAndALongWaitOfASectorIsNoProblem() {
        FrontEnd gateway = FrontEnd.newBuilder()
                .addBacklog(Backlog.newBuilder().setOldest(job("porep", 9000)))
                .addBacklog(Backlog.newBuilder().setOldest(job("winning", 9)))
                .addBacklog(Backlog.newBuilder().setOldest(job("window", 360)))
                .addFailures(job("snap", 20).setSector(7))
                .addFailures(job("winning", 20))
                .build();

        assertThat(OverviewView.of(
                                look(Answer.newBuilder().addFrontEnds(gateway).build()))
                        .problems())
                .extracting(problem -> problem.level() + ": " + problem.text())
                .containsExactly(
                        "critical: A deadline is at risk: the Window PoSt of f01234 is unfinished after 6 min: why.",
                        "critical: The Winning PoSt of f01234 failed 20 s ago: why.",
                        "warning: The SnapDeals update of f01234/7 failed 20 s ago: why.");
    }

    @Test
    void aFrontEndThatHasGoneIsToldOfUntilItReturnsOrIsForgotten() {
        SeenFrontEnds seen = new SeenFrontEnds(Duration.ofHours(1));
        var _ = seen.missing(
                named("gateway@a", "lotus-worker@a", "damocles@a", "prove@a", "java@a"), NOW.minusSeconds(20));

        assertThat(OverviewView.of(look(Answer.getDefaultInstance(), seen.missing(named("damocles@a"), NOW)))
                        .problems())
                .extracting(Problem::text)
                .containsExactly(
                        "The front end gateway@a last answered 20 s ago; its callers get no proofs.",
                        "The front end lotus-worker@a last answered 20 s ago; its callers get no proofs.");
        assertThat(seen.missing(named("gateway@a"), NOW)).containsOnlyKeys("damocles@a", "lotus-worker@a");
        assertThat(seen.missing(named(), NOW.plusSeconds(3601))).isEmpty();
    }

    @Test
    void aLentCardIsToldApartFromAPausedOne() {
        Look look = look(
                Answer.getDefaultInstance(),
                device("a", "H100", "paused", ""),
                device("b", "H100", "paused", "lent to process 7"));

        assertThat(OverviewView.of(look).problems())
                .extracting(Problem::text)
                .containsExactly("1 device of node n is lent.", "1 device of node n is paused.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            f01234        | 1234 | -1 | ''
            ' T01234/7 '  | 1234 | 7  | ''
            s-t01234-7    | 1234 | 7  | ''
            f01234/       | 1234 | -1 | ''
            7             | -1   | -1 | 7
            f0123456-1234 | -1   | -1 | f0123456-1234
            porep-1234-7  | -1   | -1 | porep-1234-7
            """)
    void aSearchNamesAMinerASectorOrAText(String typed, long miner, long sector, String text) {
        Filter filter = new JobSearch(typed, "", "", "").filter(1);

        assertThat(filter.hasMiner() ? filter.getMiner() : -1).isEqualTo(miner);
        assertThat(filter.hasSector() ? filter.getSector() : -1).isEqualTo(sector);
        assertThat(filter.getText()).isEqualTo(text);
    }

    private static Job.Builder job(String kind, int secondsAgo) {
        long then = NOW.minusSeconds(secondsAgo).toEpochMilli();
        return Job.newBuilder()
                .setKind(kind)
                .setMiner(1234)
                .setReason("why")
                .setSubmittedMillis(then)
                .setEndedMillis(then);
    }

    private static Card.Builder card(String id, String circuit, long micros) {
        return Card.newBuilder().setNode("n").setId(id).putPartitionMicros(circuit, micros);
    }

    private static NodeStatus.Device device(String id, String model) {
        return device(id, model, "serving", "");
    }

    private static NodeStatus.Device device(String id, String model, String state, String reason) {
        return new NodeStatus.Device(
                id,
                model,
                state,
                reason,
                List.of(),
                List.of(),
                new NodeStatus.Work(3, List.of(), 0, 0),
                new NodeStatus.Counts(0, 0, 0, 0),
                new NodeStatus.Use(1, 1, 60),
                new NodeStatus.Memory(0, 0, 0, 0));
    }

    private static List<FrontEnd> named(String... names) {
        return Stream.of(names)
                .map(name -> FrontEnd.newBuilder().setName(name).build())
                .toList();
    }

    private static Look look(Answer answer, NodeStatus.Device... devices) {
        return look(answer, Map.of(), devices);
    }

    private static Look look(Answer answer, Map<String, Instant> missing, NodeStatus.Device... devices) {
        NodeStatus status = new NodeStatus("ready", Duration.ZERO, 0, List.of(), List.of(devices));
        return new Look(
                NOW,
                List.of(new Survey.Entry.Answered("n", status)),
                new Roster(List.of(), List.of()),
                new Poll(answer, List.of()),
                List.of(),
                missing);
    }
}
