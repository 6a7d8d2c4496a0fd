package io.sealgrid.node.internal.console;

import static java.util.stream.Collectors.toMap;

import io.sealgrid.client.cluster.Survey.Entry;
import io.sealgrid.client.internal.wire.JobMessages.Card;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.node.internal.jobs.JobView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every card, by node. */
public record DevicesView(List<Node> nodes) {
    static final double SLOW = 0.8;
    static final int HOT_CELSIUS = 85;

    /** Besides a node's own states, it may be {@code silent} or {@code gone}. */
    public record Node(
            String name,
            String state,
            String reason,
            double uptimeSeconds,
            @Nullable String lastSeen,
            List<Device> devices) {}

    /**
     * One card.
     *
     * @param state as {@code status} has it, but {@code lent} for a pause that no order ends
     * @param circuits those whose SRS is in the host's memory
     * @param resident those that it is ready to prove
     * @param speed against the other cards of its model
     */
    public record Device(
            String id,
            String model,
            String state,
            String reason,
            double busy,
            int running,
            int depth,
            double partitionsPerMinute,
            long usedBytes,
            long memoryBytes,
            List<String> circuits,
            List<String> resident,
            @Nullable Integer celsius,
            boolean hot,
            @Nullable Double watts,
            @Nullable Double limitWatts,
            @Nullable Double speed,
            boolean slow) {}

    public static DevicesView of(Look look) {
        Map<List<String>, Card> cards = look.overview().answer().getCardsList().stream()
                .collect(toMap(card -> List.of(card.getNode(), card.getId()), Function.identity(), (one, _) -> one));
        Map<String, List<Card>> byModel = new HashMap<>();
        for (Entry entry : look.nodes()) {
            for (NodeStatus.Device device : devices(entry)) {
                byModel.computeIfAbsent(device.name(), _ -> new ArrayList<>()).add(card(cards, entry, device));
            }
        }
        List<Node> nodes = new ArrayList<>();
        for (Look.Departed gone : look.departed()) {
            nodes.add(new Node(
                    gone.node(), "gone", "", 0, JobView.time(gone.lastSeen().toEpochMilli()), List.of()));
        }
        for (Entry entry : look.nodes()) {
            List<Device> devices = devices(entry).stream()
                    .map(device ->
                            device(device, card(cards, entry, device), byModel.getOrDefault(device.name(), List.of())))
                    .toList();
            nodes.add(
                    switch (entry) {
                        case Entry.Unknown(String name, String why) -> new Node(name, "silent", why, 0, null, devices);
                        case Entry.Answered(String name, NodeStatus status) ->
                            new Node(name, status.state(), "", status.uptime().toMillis() / 1e3, null, devices);
                    });
        }
        return new DevicesView(nodes);
    }

    private static List<NodeStatus.Device> devices(Entry entry) {
        return entry instanceof Entry.Answered answered ? answered.status().devices() : List.of();
    }

    private static Card card(Map<List<String>, Card> cards, Entry node, NodeStatus.Device device) {
        return cards.getOrDefault(List.of(node.node(), device.id()), Card.getDefaultInstance());
    }

    private static Device device(NodeStatus.Device device, Card card, List<Card> ofModel) {
        Double speed = Speeds.against(
                card, ofModel.stream().filter(other -> !other.equals(card)).toList());
        return new Device(
                device.id(),
                device.name(),
                device.state().equals("paused") && device.reason().startsWith("lent ") ? "lent" : device.state(),
                device.reason(),
                device.use().busy(),
                device.work().running().size(),
                device.work().depth(),
                device.use().partitionsPerMinute(),
                device.memory().usedBytes(),
                device.memory().totalBytes(),
                device.circuits(),
                device.resident(),
                card.hasCelsius() ? card.getCelsius() : null,
                card.getCelsius() >= HOT_CELSIUS,
                card.hasMilliwatts() ? card.getMilliwatts() / 1e3 : null,
                card.hasLimitMilliwatts() ? card.getLimitMilliwatts() / 1e3 : null,
                speed,
                speed != null && speed < SLOW);
    }
}
