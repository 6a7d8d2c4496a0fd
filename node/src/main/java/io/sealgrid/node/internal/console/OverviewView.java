package io.sealgrid.node.internal.console;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.node.internal.jobs.BacklogView;
import io.sealgrid.node.internal.jobs.FrontEndView;
import java.util.List;

/**
 * The farm at a glance.
 *
 * @param serving the devices that take work
 * @param busy the mean share of the last minute in which those had some
 */
public record OverviewView(
        List<Problem> problems,
        int hosts,
        int devices,
        int serving,
        double busy,
        List<CircuitView> circuits,
        List<BacklogView> backlog,
        List<FrontEndView> frontEnds) {
    public static OverviewView of(Look look) {
        DevicesView devices = DevicesView.of(look);
        List<CircuitView> circuits = CircuitView.of(look);
        List<FrontEnd> frontEnds = look.overview().answer().getFrontEndsList();
        List<DevicesView.Device> all = devices.nodes().stream()
                .flatMap(node -> node.devices().stream())
                .toList();
        List<DevicesView.Device> serving =
                all.stream().filter(device -> device.state().equals("serving")).toList();
        return new OverviewView(
                Problems.of(look, circuits, devices),
                (int) look.roster().pairs().stream().map(Pair::host).distinct().count(),
                all.size(),
                serving.size(),
                serving.stream().mapToDouble(DevicesView.Device::busy).average().orElse(0),
                circuits,
                BacklogView.of(frontEnds),
                FrontEndView.of(frontEnds));
    }
}
