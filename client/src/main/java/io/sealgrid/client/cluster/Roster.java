package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import java.util.ArrayList;
import java.util.List;

/**
 * The farm at one moment.
 *
 * @param pairs all advertised devices, in the order in which their nodes joined
 * @param absences why each of the other nodes has given no advert
 */
public record Roster(List<Pair> pairs, List<String> absences) {
    /** The pairs whose proofs will fit the key, in any state. */
    public List<Pair> holding(Advert.Key key) {
        return pairs.stream()
                .filter(pair -> pair.device().placeOf(key).isPresent())
                .toList();
    }

    public List<Pair> serving(Advert.Key key) {
        return holding(key).stream()
                .filter(pair -> pair.device().state() == DeviceState.SERVING)
                .toList();
    }

    /** Names each node that has the circuit, but with another key. */
    public List<String> withAnotherKey(Advert.Key key) {
        return pairs.stream()
                .filter(pair -> circuits(pair).contains(key.circuit())
                        && !pair.device().keys().contains(key))
                .map(pair -> "node %s has a key for %s that differs from this client's .vk"
                        .formatted(pair.nodeName(), key.circuit()))
                .distinct()
                .toList();
    }

    /** Says, node by node, why none serves the key. */
    public String whyNoneServes(Advert.Key key) {
        List<String> reasons = new ArrayList<>(withAnotherKey(key));
        for (Pair pair : holding(key)) {
            String reason = pair.device().reason();
            reasons.add(pair + " is " + pair.device().state() + (reason.isEmpty() ? "" : " (" + reason + ")"));
        }
        pairs.stream()
                .filter(pair -> !circuits(pair).contains(key.circuit()))
                .map(pair -> "node %s serves only %s".formatted(pair.nodeName(), String.join(", ", circuits(pair))))
                .distinct()
                .forEach(reasons::add);
        reasons.addAll(absences);
        return "no node serves %s: %s"
                .formatted(key.circuit(), reasons.isEmpty() ? "no node can be reached" : String.join("; ", reasons));
    }

    private static List<String> circuits(Pair pair) {
        return pair.device().keys().stream().map(Advert.Key::circuit).toList();
    }
}
