package io.sealgrid.node.internal.console;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;

import io.sealgrid.client.internal.wire.JobMessages.Usage;
import io.sealgrid.node.internal.jobs.FarmJobs;
import io.sealgrid.node.internal.jobs.FrontEndView;
import io.sealgrid.node.internal.jobs.Poll;
import io.sealgrid.proofs.sector.MinerId;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How much was proved for whom. Days are those of UTC, on which the jobs ended. */
public record UsageView(
        String firstDay, String lastDay, List<Row> usage, List<FrontEndView> frontEnds, List<String> gaps) {
    private static final Comparator<Usage> ORDER = comparingLong(Usage::getDay)
            .thenComparing(Usage::hasMiner)
            .thenComparingLong(Usage::getMiner)
            .thenComparing(Usage::getKind);

    /** The time includes what failed and cancelled jobs had proved. */
    public record Row(String day, @Nullable String miner, String kind, long proofs, long failed, double gpuSeconds) {}

    /** So many days, of which today is the last. */
    public static UsageView of(FarmJobs jobs, int days) {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        LocalDate first = today.minusDays(days - 1L);
        Poll poll = jobs.usage(first);
        List<Row> rows = poll.answer().getUsageList().stream()
                .collect(toMap(Function.identity(), Function.identity(), UsageView::sum, () -> new TreeMap<>(ORDER)))
                .values()
                .stream()
                .map(UsageView::row)
                .toList();
        return new UsageView(
                first.toString(),
                today.toString(),
                rows,
                FrontEndView.of(poll.answer().getFrontEndsList()),
                poll.gaps());
    }

    private static Usage sum(Usage one, Usage other) {
        return one.toBuilder()
                .setProved(one.getProved() + other.getProved())
                .setFailed(one.getFailed() + other.getFailed())
                .setGpuMillis(one.getGpuMillis() + other.getGpuMillis())
                .build();
    }

    private static Row row(Usage usage) {
        return new Row(
                LocalDate.ofEpochDay(usage.getDay()).toString(),
                usage.hasMiner() ? new MinerId(usage.getMiner()).toString() : null,
                usage.getKind(),
                usage.getProved(),
                usage.getFailed(),
                usage.getGpuMillis() / 1e3);
    }
}
