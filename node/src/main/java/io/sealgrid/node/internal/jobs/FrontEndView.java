package io.sealgrid.node.internal.jobs;

import static java.util.Comparator.comparing;

import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A process that submits jobs, and how far back it remembers them. */
public record FrontEndView(
        String name, long pid, boolean journal, @Nullable String historySince) {
    public static List<FrontEndView> of(List<FrontEnd> frontEnds) {
        return frontEnds.stream()
                .map(FrontEndView::of)
                .sorted(comparing(FrontEndView::name).thenComparingLong(FrontEndView::pid))
                .toList();
    }

    static FrontEndView of(FrontEnd frontEnd) {
        return new FrontEndView(
                frontEnd.getName(),
                frontEnd.getPid(),
                frontEnd.getJournal(),
                JobView.time(frontEnd.getHistorySinceMillis()));
    }
}
