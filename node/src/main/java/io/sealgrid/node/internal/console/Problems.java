package io.sealgrid.node.internal.console;

import static io.sealgrid.node.internal.console.Problem.CRITICAL;
import static io.sealgrid.node.internal.console.Problem.NOTE;
import static io.sealgrid.node.internal.console.Problem.WARNING;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import io.sealgrid.client.internal.jobs.JobStates;
import io.sealgrid.client.internal.wire.JobMessages.Backlog;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.node.internal.jobs.Ages;
import io.sealgrid.node.internal.jobs.JobView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds what is wrong with a farm. */
final class Problems {
    /** A sixth of a Window PoSt's 30 minutes, and a third of a Winning PoSt's epoch. */
    private static final Map<String, Duration> LATE =
            Map.of("window", Duration.ofMinutes(5), "winning", Duration.ofSeconds(10));

    private static final Map<String, String> KINDS =
            Map.of("porep", "PoRep", "snap", "SnapDeals update", "window", "Window PoSt", "winning", "Winning PoSt");

    private final List<Problem> found = new ArrayList<>();
    private final Instant now;

    private Problems(Instant now) {
        this.now = now;
    }

    /** The worst first. */
    static List<Problem> of(Look look, List<CircuitView> circuits, DevicesView devices) {
        Problems problems = new Problems(look.time());
        List<FrontEnd> frontEnds = look.overview().answer().getFrontEndsList();
        frontEnds.forEach(frontEnd -> frontEnd.getBacklogList().forEach(problems::ofBacklog));
        circuits.forEach(problems::ofCircuit);
        frontEnds.forEach(frontEnd -> frontEnd.getFailuresList().forEach(problems::ofFailure));
        look.missingFrontEnds().forEach(problems::ofMissing);
        for (Look.Departed gone : look.departed()) {
            problems.add(
                    WARNING,
                    gone.node(),
                    "Node %s left the farm %s ago.",
                    gone.node(),
                    problems.since(gone.lastSeen()));
        }
        devices.nodes().forEach(problems::ofNode);
        for (String gap : look.overview().gaps()) {
            problems.found.add(new Problem(WARNING, "Jobs or history may be missing: " + gap + ".", null, null));
        }
        problems.found.sort(
                comparingInt(problem -> List.of(CRITICAL, WARNING, NOTE).indexOf(problem.level())));
        return List.copyOf(problems.found);
    }

    private void ofBacklog(Backlog backlog) {
        Job oldest = backlog.getOldest();
        Instant submitted = Instant.ofEpochMilli(oldest.getSubmittedMillis());
        Duration late = LATE.get(oldest.getKind());
        if (late != null && submitted.plus(late).isBefore(now)) {
            String why = oldest.getReason().isEmpty() ? "" : ": " + oldest.getReason();
            String text = "A deadline is at risk: the %s is unfinished after %s%s."
                    .formatted(name(oldest), since(submitted), why);
            found.add(new Problem(CRITICAL, text, oldest.getId(), null));
        }
    }

    private void ofCircuit(CircuitView circuit) {
        if (circuit.devices() == 0) {
            String waiting = switch (circuit.waiting()) {
                case 0 -> "";
                case 1 -> ", and 1 job waits for it";
                default -> ", and %d jobs wait for it".formatted(circuit.waiting());
            };
            String level = waiting.isEmpty() && JobStates.isSector(circuit.kind()) ? WARNING : CRITICAL;
            found.add(new Problem(level, "No device serves %s%s.".formatted(circuit.circuit(), waiting), null, null));
        }
    }

    private void ofFailure(Job job) {
        String text = "The %s failed %s ago: %s."
                .formatted(name(job), since(Instant.ofEpochMilli(job.getEndedMillis())), job.getReason());
        found.add(new Problem(JobStates.isSector(job.getKind()) ? WARNING : CRITICAL, text, job.getId(), null));
    }

    private void ofMissing(String frontEnd, Instant lastSeen) {
        String text = "The front end %s last answered %s ago; its callers get no proofs."
                .formatted(frontEnd, since(lastSeen));
        found.add(new Problem(WARNING, text, null, null));
    }

    private void ofNode(DevicesView.Node node) {
        String name = node.name();
        if (node.state().equals("silent")) {
            add(WARNING, name, "Node %s %s.", name, node.reason());
        } else if (node.state().equals("loading")) {
            add(NOTE, name, "Node %s is loading, and takes no work yet.", name);
        }
        for (DevicesView.Device device : node.devices()) {
            if (device.state().equals("quarantined")) {
                add(WARNING, name, "%s of node %s is quarantined: %s.", device.id(), name, device.reason());
            }
            if (device.slow() && device.speed() != null) {
                add(
                        WARNING,
                        name,
                        "%s of node %s proves at %d%% of the speed of the other cards of its model.",
                        device.id(),
                        name,
                        Math.round(100 * device.speed()));
            }
            if (device.hot() && device.celsius() != null) {
                add(WARNING, name, "%s of node %s is at %d °C.", device.id(), name, device.celsius());
            }
        }
        node.devices().stream()
                .map(DevicesView.Device::state)
                .filter(state -> !state.equals("serving") && !state.equals("quarantined"))
                .collect(groupingBy(state -> state, TreeMap::new, counting()))
                .forEach((state, count) -> add(
                        NOTE,
                        name,
                        "%d %s of node %s %s %s.",
                        count,
                        count == 1 ? "device" : "devices",
                        name,
                        count == 1 ? "is" : "are",
                        state));
    }

    @FormatMethod
    private void add(String level, String node, @FormatString String format, Object... values) {
        found.add(new Problem(level, format.formatted(values), null, node));
    }

    private String since(Instant then) {
        return Ages.format(Duration.between(then, now)).replaceFirst("\\.\\d s", " s");
    }

    private static String name(Job job) {
        JobView view = JobView.of(job);
        return KINDS.getOrDefault(job.getKind(), job.getKind())
                + (view.miner() == null ? "" : " of " + view.miner())
                + (view.sector() == null ? "" : "/" + view.sector());
    }
}
