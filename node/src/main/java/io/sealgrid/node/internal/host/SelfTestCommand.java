package io.sealgrid.node.internal.host;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.internal.options.CircuitList;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.DeviceChoice;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.process.Failures;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "selftest",
        description = {
            "Compare every kernel with the CPU, on all cards at once.",
            "With --params, each card then proves a bundled partition of each circuit in the folder, which is verified."
        },
        footer = {"", "Example: sealgrid selftest --devices 0,1"})
public final class SelfTestCommand implements Callable<Integer> {
    private final Context context;

    @Option(
            names = "--devices",
            paramLabel = "cpu|all|ID,...",
            description = "The CPU, all GPUs, or GPUs by number or UUID. Default: all.")
    String selection = "all";

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description = "Also try the .params and .vk files there. No node may be using the cards.")
    @Nullable
    Path params;

    @Option(names = "--test-params", description = "Accept files without the official digest.")
    boolean testParams;

    @Option(
            names = "--circuits",
            paramLabel = "CIRCUIT",
            split = ",",
            parameterConsumer = CircuitList.class,
            completionCandidates = CircuitNames.class,
            description = "The circuits of --params to try. Default: all that have a .params file.")
    List<CircuitId> circuits = new ArrayList<>();

    public SelfTestCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        List<CircuitId> tried = circuitsToTry();
        DeviceChoice choice = new DeviceChoice();
        choice.selection = selection;
        List<String> unopened = new ArrayList<>();
        List<Device> devices = choice.survivors(context, unopened::add);
        unopened.forEach(why -> context.out().println(Quoting.printable("FAIL " + why)));
        Set<Device> failed = ConcurrentHashMap.newKeySet();
        long circuitsPassed;
        try {
            new Workers(devices.size()).forRanges(devices.size(), 1, (i, _) -> {
                Device device = devices.get((int) i);
                if (!passes(device)) {
                    failed.add(device);
                }
            });
            circuitsPassed = tryParameters(tried, devices, failed);
        } finally {
            devices.forEach(Device::close);
        }
        if (!tried.isEmpty()) {
            context.print("%d of %d circuits passed on every device".formatted(circuitsPassed, tried.size()));
        }
        context.print(
                "%d of %d devices passed".formatted(devices.size() - failed.size(), devices.size() + unopened.size()));
        return failed.isEmpty() && unopened.isEmpty() && circuitsPassed == tried.size() ? ExitCode.OK : ExitCode.FAILED;
    }

    private List<CircuitId> circuitsToTry() {
        if (params == null) {
            if (!circuits.isEmpty()) {
                throw new InvalidInputException("--circuits needs --params");
            }
            return List.of();
        }
        ParameterFolder folder = new ParameterFolder(params, testParams);
        folder.requireAccess();
        return CircuitChoice.among(circuits, folder, params);
    }

    /** Returns how many pass. One SRS is in memory at a time. */
    private long tryParameters(List<CircuitId> tried, List<Device> devices, Set<Device> failed) {
        if (params == null) {
            return 0;
        }
        try (ProgressBar bar = context.progressBar()) {
            NodePlan.KeySource keys = KeySources.files(new ParameterFolder(params, testParams), context, bar);
            return tried.stream()
                    .filter(new ParameterTrial(context, keys, devices, failed)::passes)
                    .count();
        }
    }

    /** A card that fails outright must not cut short the tests of the others. */
    private boolean passes(Device device) {
        String id = device.info().id();
        try {
            return SelfTest.run(device, result -> context.out().println(line(id, result)));
        } catch (RuntimeException failure) {
            Failures.report(id + ": ", failure, context.err());
            return false;
        }
    }

    private static String line(String device, CheckResult result) {
        return ReportLine.of(result.passed(), device, result.name(), result.duration(), result.detail());
    }
}
