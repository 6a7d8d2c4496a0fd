package io.sealgrid.node.internal.jobs;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.sealgrid.client.internal.wire.JobMessages.Backlog;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The unfinished jobs of one kind, over all submitters. */
public record BacklogView(String kind, int waiting, int proving, double oldestSeconds) {
    public static List<BacklogView> of(List<FrontEnd> frontEnds) {
        long now = System.currentTimeMillis();
        List<BacklogView> kinds = new ArrayList<>();
        frontEnds.stream()
                .flatMap(frontEnd -> frontEnd.getBacklogList().stream())
                .collect(groupingBy(Backlog::getKind, TreeMap::new, toList()))
                .forEach((kind, parts) -> kinds.add(new BacklogView(
                        kind,
                        parts.stream().mapToInt(Backlog::getWaiting).sum(),
                        parts.stream().mapToInt(Backlog::getProving).sum(),
                        parts.stream()
                                        .mapToLong(
                                                part -> now - part.getOldest().getSubmittedMillis())
                                        .reduce(0, Math::max)
                                / 1e3)));
        return kinds;
    }
}
