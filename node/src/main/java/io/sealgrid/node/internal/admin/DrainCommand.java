package io.sealgrid.node.internal.admin;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drain",
        description = {
            "Have a node take no more work, and wait until it has finished what it has.",
            "The node keeps running. 'device resume' undoes this, and so does a restart."
        },
        footer = {"", "Example: sealgrid drain 127.0.0.1:47501"})
public final class DrainCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "NODE", description = DeviceOrders.NODE)
    String node;

    @Option(names = "--force", description = "Drain even the last node that serves a circuit.")
    boolean force;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    public DrainCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        try (DeviceOrders orders = new DeviceOrders(context, cluster.settings())) {
            Roster roster = orders.roster();
            List<Pair> devices = DeviceOrders.find(roster, node, List.of());
            List<String> unserved = DeviceOrders.leftUnserved(devices, roster);
            if (!force && !unserved.isEmpty()) {
                throw new ClusterException("node %s is the last that serves %s; --force drains it anyway"
                        .formatted(node, String.join(", ", unserved)));
            }
            orders.give(Request.Action.DRAIN, devices);
        }
        return ExitCode.OK;
    }
}
