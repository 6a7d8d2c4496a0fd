package io.sealgrid.node.internal.host;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.cuda.CudaDevice;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.prover.MemorySaving;
import io.sealgrid.kernels.internal.timing.KernelTimer;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Group;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "bench-kernels",
        description = {
            "Time the NTT and the MSMs alone, on random numbers in a GPU's memory.",
            "Each figure is the least of three runs. A node takes the quicker kind of MSM for each group by itself."
        },
        footer = {"", "Example: sealgrid bench-kernels --log2-size 27"})
public final class BenchKernelsCommand implements Callable<Integer> {
    private static final int RUNS = 3;
    private static final int MIN_LOG2_SIZE = 10;
    private static final int MAX_LOG2_SIZE = 27;

    private final Context context;

    @Option(
            names = "--devices",
            paramLabel = "all|ID,...",
            description = "All GPUs, or GPUs by number or UUID. Default: all.")
    String selection = "all";

    @Option(
            names = "--log2-size",
            paramLabel = "N",
            description = "Time 2^N elements. A 32 GiB sector has 27, which takes an 80 GB card. Default: 23.")
    int log2Size = 23;

    public BenchKernelsCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (log2Size < MIN_LOG2_SIZE || log2Size > MAX_LOG2_SIZE) {
            throw new InvalidInputException(
                    "--log2-size must be from %d to %d, not %d".formatted(MIN_LOG2_SIZE, MAX_LOG2_SIZE, log2Size));
        }
        List<Device> devices = Devices.open(selection);
        try {
            for (Device device : devices) {
                time(device);
            }
        } finally {
            devices.forEach(Device::close);
        }
        return ExitCode.OK;
    }

    private void time(Device device) throws IOException {
        if (!(device instanceof CudaDevice cuda)) {
            throw new InvalidInputException("bench-kernels needs a GPU; bench times the CPU");
        }
        context.print("%s %s, 2^%d elements"
                .formatted(device.info().id(), device.info().name(), log2Size));
        print("NTT", KernelTimer.ntt(cuda.gpu(), log2Size, RUNS));
        for (Group group : Group.values()) {
            for (Coordinates coordinates : Coordinates.values()) {
                MsmPlan plan = MemorySaving.NONE.msm(log2Size, coordinates);
                print(
                        "MSM in %s, %s".formatted(group, coordinates == Coordinates.AFFINE ? "affine" : "XYZZ"),
                        KernelTimer.msm(cuda.gpu(), group, 1L << log2Size, plan, RUNS));
            }
        }
    }

    private void print(String what, Duration time) throws IOException {
        context.print(String.format(Locale.ROOT, "  %-18s %8.1f ms", what, time.toNanos() / 1e6));
    }
}
