package io.sealgrid.node.internal.host;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.process.Failures;
import io.sealgrid.proofs.host.Workers;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "selftest",
        description = "Compare every kernel with the CPU, on all cards at once.",
        footer = {"", "Example: sealgrid selftest --devices 0,1"})
public final class SelfTestCommand implements Callable<Integer> {
    private final Context context;

    @Option(
            names = "--devices",
            paramLabel = "cpu|all|ID,...",
            description = "The CPU, all GPUs, or GPUs by number or UUID. Default: all.")
    String selection = "all";

    public SelfTestCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        List<Device> devices = context.devices().apply(selection);
        AtomicInteger passed = new AtomicInteger();
        try {
            new Workers(devices.size()).forRanges(devices.size(), 1, (i, _) -> {
                if (passes(devices.get((int) i))) {
                    passed.incrementAndGet();
                }
            });
        } finally {
            devices.forEach(Device::close);
        }
        context.print("%d of %d devices passed".formatted(passed.get(), devices.size()));
        return passed.get() == devices.size() ? ExitCode.OK : ExitCode.FAILED;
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
        return String.format(
                Locale.ROOT,
                "%s %s: %s (%.2f s)%s",
                result.passed() ? "ok  " : "FAIL",
                device,
                result.name(),
                result.duration().toMillis() / 1e3,
                result.detail().isEmpty() ? "" : ": " + result.detail());
    }
}
