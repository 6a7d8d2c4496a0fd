package io.sealgrid.node.internal.admin;

import static java.util.stream.Collectors.joining;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "lend",
        customSynopsis = "sealgrid device lend [OPTION...] NODE [DEVICE...] -- COMMAND...",
        description = {
            "Free cards for a command, run it here, and exit with its status.",
            "Run this on the cards' host. The node takes them back when the command ends, even if this process was killed."
        },
        footer = {"", "Example: sealgrid device lend 127.0.0.1:47500 GPU-5fa0 -- ./precommit2 sector-7"})
public final class LendCommand implements Callable<Integer> {
    private final Context context;

    @Spec
    CommandSpec spec;

    @Parameters(index = "0", paramLabel = "NODE", description = DeviceOrders.NODE)
    String node;

    /** The devices, and then the command. */
    @Parameters(index = "1..*", paramLabel = "DEVICE", description = DeviceOrders.DEVICE)
    List<String> words = new ArrayList<>();

    @Option(names = "--force", description = "Lend even the last device that serves a circuit.")
    boolean force;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    public LendCommand(Context context) {
        this.context = context;
    }

    @Override
    @SuppressWarnings("try") // A command may run for hours, so the farm is left before it begins.
    public Integer call() throws InterruptedException, IOException {
        List<String> given = spec.commandLine().getParseResult().originalArgs();
        List<String> command = given.subList(given.indexOf("--") + 1, given.size());
        if (!given.contains("--") || command.isEmpty() || command.size() > words.size()) {
            throw new InvalidInputException("give the node, then -- and the command that gets its cards");
        }
        try (DeviceOrders orders = new DeviceOrders(context, cluster.settings())) {
            Roster before = orders.roster();
            List<Pair> cards = DeviceOrders.find(before, node, words.subList(0, words.size() - command.size()));
            requireOthers(DeviceOrders.leftUnserved(cards, before));
            try (HeldProcess held = new HeldProcess(command, visibleTo(cards))) {
                Request lend = new Request.Lend(held.id().toString(), DeviceOrders.ids(cards));
                // Of two loans at once, each may have counted on the other's card.
                requireOthers(DeviceOrders.leftUnserved(cards, orders.send(lend, cards.getFirst())));
                orders.close();
                cards.forEach(card -> context.err().println(Quoting.printable(card + " is lent")));
                context.err().flush();
                return held.run();
            }
        }
    }

    private void requireOthers(List<String> unserved) {
        if (!force && !unserved.isEmpty()) {
            throw new ClusterException(
                    "no other device serves %s; --force lends it anyway".formatted(String.join(", ", unserved)));
        }
    }

    /** Left alone, the command would also take the cards that go on proving. */
    private static Map<String, String> visibleTo(List<Pair> cards) {
        String gpus = DeviceOrders.ids(cards).stream()
                .filter(id -> id.matches("(GPU|MIG)-.*"))
                .collect(joining(","));
        return gpus.isEmpty() ? Map.of() : Map.of("CUDA_VISIBLE_DEVICES", gpus);
    }
}
