package io.sealgrid.node.internal.console;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.internal.wire.JobMessages.Backlog;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Who serves one circuit, and who waits for it.
 *
 * @param hosts those with a device that takes such work now
 */
public record CircuitView(String circuit, String kind, int hosts, int devices, int waiting, int proving) {
    /** Those that some node has or lately had, and those that some job wants. */
    static List<CircuitView> of(Look look) {
        List<Backlog> backlog = look.overview().answer().getFrontEndsList().stream()
                .flatMap(frontEnd -> frontEnd.getBacklogList().stream())
                .filter(part -> !part.getCircuit().isEmpty())
                .toList();
        Set<String> circuits = new TreeSet<>();
        look.roster().pairs().forEach(pair -> pair.device().keys().forEach(key -> circuits.add(key.circuit())));
        look.departed().forEach(node -> circuits.addAll(node.circuits()));
        backlog.forEach(part -> circuits.add(part.getCircuit()));
        return circuits.stream()
                .map(circuit -> of(
                        circuit,
                        serving(look, circuit),
                        backlog.stream()
                                .filter(part -> part.getCircuit().equals(circuit))
                                .toList()))
                .toList();
    }

    static List<Pair> serving(Look look, String circuit) {
        return look.roster().pairs().stream()
                .filter(pair -> pair.device().state() == DeviceState.SERVING)
                .filter(pair -> pair.device().offers().stream()
                        .anyMatch(
                                offer -> offer.key().circuit().equals(circuit) && offer.place() != Advert.Place.FAILED))
                .toList();
    }

    private static CircuitView of(String circuit, List<Pair> serving, List<Backlog> backlog) {
        return new CircuitView(
                circuit,
                circuit.replaceFirst("-.*", ""),
                (int) serving.stream().map(Pair::host).distinct().count(),
                serving.size(),
                backlog.stream().mapToInt(Backlog::getWaiting).sum(),
                backlog.stream().mapToInt(Backlog::getProving).sum());
    }
}
