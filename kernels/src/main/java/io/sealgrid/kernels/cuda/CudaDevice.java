package io.sealgrid.kernels.cuda;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.pipeline.Pipeline;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongConsumer;

/** An NVIDIA GPU as a {@link Device}. */
public final class CudaDevice implements Device {
    private final Gpu gpu;

    CudaDevice(GpuCard card, byte[] fatbin) {
        gpu = new Gpu(card, fatbin);
    }

    /**
     * The cards that this build can use, at least one.
     *
     * @throws DeviceException that says why there is none
     */
    public static List<GpuCard> cards() {
        Fatbin.read();
        return GpuCard.all();
    }

    public static CudaDevice open(GpuCard card) {
        return new CudaDevice(card, Fatbin.read());
    }

    @Override
    public DeviceInfo info() {
        return gpu.card().info();
    }

    @Override
    public Prover start(List<ProvingKey> keys, ProverOptions options) {
        gpu.context().enter();
        // The context is there already, but the driver takes more for stacks when the first kernels run.
        long free = gpu.freeBytes() + MemoryPlan.CONTEXT_BYTES;
        MemoryPlan plan = new MemoryPlan(keys, gpu.card());
        return start(plan, plan.choose(Math.min(free, options.deviceMemory().orElse(free))), options);
    }

    Prover start(MemoryPlan plan, MemoryPlan.Choice choice, ProverOptions options) {
        return new Pipeline(new CudaEngine(gpu, plan, choice), info(), options);
    }

    @Override
    public void exponentiate(Group group, MemorySegment points, LongConsumer pointsDone) {
        FixedBase.exponentiate(gpu, group, points, pointsDone);
    }

    Gpu gpu() {
        return gpu;
    }

    @Override
    public void close() {
        gpu.close();
    }
}
