package io.sealgrid.kernels.cpu;

import com.sun.management.OperatingSystemMXBean;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.kernels.pipeline.Pipeline;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongConsumer;

/** The host's processors as a device, for laptops and tests. */
public final class CpuDevice implements Device {
    private final Workers workers;

    /** Uses all the processors that the process may. */
    public CpuDevice() {
        this(Workers.all());
    }

    public CpuDevice(Workers workers) {
        this.workers = workers;
    }

    @Override
    public DeviceInfo info() {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new DeviceInfo("cpu", "CPU, " + workers.threads() + " threads", memory, false);
    }

    @Override
    public Prover start(List<ProvingKey> keys, ProverOptions options) {
        return new Pipeline(new CpuEngine(keys, workers, HostMemory.ofProcess()), info(), options);
    }

    @Override
    public void exponentiate(Group group, MemorySegment points, LongConsumer pointsDone) {
        Exponentiation.inPlace(group, points, workers, pointsDone);
    }

    @Override
    public PointMath openPointMath(ProverOptions options) {
        return new CpuPointMath(workers);
    }

    @Override
    public void close() {}
}
