package io.sealgrid.node.internal.admin;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "device",
        description = "Lend a node's cards to other work, and take them back.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {"", "Example: sealgrid device pause 127.0.0.1:47500"})
public final class DeviceCommand {
    private final Context context;

    /** Some devices of one node. */
    static final class Target {
        @Parameters(index = "0", paramLabel = "NODE", description = DeviceOrders.NODE)
        String node;

        @Parameters(index = "1..*", paramLabel = "DEVICE", description = DeviceOrders.DEVICE)
        List<String> devices = new ArrayList<>();

        @Mixin
        ClusterOptions cluster = new ClusterOptions();
    }

    public DeviceCommand(Context context) {
        this.context = context;
    }

    @Command(
            description = "Finish a card's running work, then free its memory.",
            footer = {"", "Example: sealgrid device pause 127.0.0.1:47500 GPU-5fa0"})
    int pause(@Mixin Target target) throws InterruptedException, IOException {
        return give(Request.Action.PAUSE, target);
    }

    @Command(
            description = "Put a paused or drained card back to work. A quarantined one is tested at once.",
            footer = {"", "Example: sealgrid device resume 127.0.0.1:47500"})
    int resume(@Mixin Target target) throws InterruptedException, IOException {
        return give(Request.Action.RESUME, target);
    }

    private int give(Request.Action action, Target target) throws InterruptedException, IOException {
        try (DeviceOrders orders = new DeviceOrders(context, target.cluster.settings())) {
            List<Pair> cards = DeviceOrders.find(orders.roster(), target.node, target.devices);
            List<String> unserved = DeviceOrders.leftUnserved(cards, orders.give(action, cards));
            if (action == Request.Action.PAUSE && !unserved.isEmpty()) {
                context.err()
                        .println(Quoting.printable("warning: no device serves %s now, so such jobs wait or fail"
                                .formatted(String.join(", ", unserved))));
            }
        }
        return ExitCode.OK;
    }
}
