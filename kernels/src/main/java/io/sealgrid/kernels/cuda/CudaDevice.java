package io.sealgrid.kernels.cuda;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.internal.circuit.WitnessFeed;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DriverLibrary;
import io.sealgrid.kernels.internal.driver.Fatbin;
import io.sealgrid.kernels.internal.driver.Gpu;
import io.sealgrid.kernels.internal.driver.Pins;
import io.sealgrid.kernels.internal.msm.FixedBase;
import io.sealgrid.kernels.internal.pointmath.GpuPointMath;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.kernels.internal.prover.AffineUse;
import io.sealgrid.kernels.internal.prover.CudaEngine;
import io.sealgrid.kernels.internal.prover.MemoryPlan;
import io.sealgrid.kernels.internal.timing.KernelTimer;
import io.sealgrid.kernels.pipeline.Pipeline;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** An NVIDIA GPU as a {@link Device}. */
public final class CudaDevice implements Device {
    private static final int OLDEST_ARCHITECTURE = 75;

    private final DeviceInfo info;
    private final Gpu gpu;
    private final Map<Group, Boolean> affineIsFaster = new ConcurrentHashMap<>();

    CudaDevice(GpuCard card, byte[] fatbin) {
        info = card.info();
        gpu = new Gpu(
                new Card(card.ordinal(), info.name(), card.architecture(), card.multiprocessors(), card.pciBusId()),
                fatbin);
    }

    /**
     * The cards that can prove, at least one. An older one, kept for a display, is left out.
     *
     * @throws DeviceException that says why there is none
     */
    public static List<GpuCard> cards() {
        Fatbin.read();
        List<GpuCard> all = GpuCard.all();
        List<GpuCard> usable = all.stream()
                .filter(card -> card.architecture() >= OLDEST_ARCHITECTURE)
                .toList();
        if (usable.isEmpty()) {
            throw new DeviceException(
                    "%s is older than sm_%d".formatted(all.getFirst().info().name(), OLDEST_ARCHITECTURE));
        }
        return usable;
    }

    /** Whether this host or build simply has no GPU for sealgrid. It is false if one should work, even though its driver fails. */
    public static boolean noneExpected() {
        try {
            return !Fatbin.isBuilt()
                    || DriverLibrary.seesNoGpu()
                    || GpuCard.all().stream().allMatch(card -> card.architecture() < OLDEST_ARCHITECTURE);
        } catch (DeviceException broken) {
            return false;
        }
    }

    public static CudaDevice open(GpuCard card) {
        return new CudaDevice(card, Fatbin.read());
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public void requireRoom(List<Circuit> circuits, ProverOptions options) {
        new MemoryPlan(circuits.stream().map(KeyLayout::withoutB1).toList(), gpu.card())
                .choose(budget(options), AffineUse.NEVER);
    }

    @Override
    public long witnessBytes(Circuit circuit) {
        return WitnessFeed.hostBytes(circuit);
    }

    @Override
    public Prover start(List<ProvingKey> keys, ProverOptions options) {
        return start(keys, plan -> choose(plan, options), options);
    }

    Prover start(List<ProvingKey> keys, Function<MemoryPlan, MemoryPlan.Choice> chooser, ProverOptions options) {
        MemoryPlan plan = new MemoryPlan(keys.stream().map(KeyLayout::of).toList(), gpu.card());
        return new Pipeline(new CudaEngine(gpu, keys, plan, chooser.apply(plan)), info(), options);
    }

    /** Which additions are the quicker ones is measured once, and only if a plan has the memory for affine ones. */
    private MemoryPlan.Choice choose(MemoryPlan plan, ProverOptions options) {
        Set<Group> groups = plan.groupsOfLargeMsms();
        MemoryPlan.Choice roomiest = plan.choose(budget(options), AffineUse.in(groups));
        if (groups.isEmpty() || !roomiest.saving().suitsAffine()) {
            return roomiest;
        }
        Set<Group> faster = groups.stream()
                .filter(group -> affineIsFaster.computeIfAbsent(group, _ -> KernelTimer.affineIsFaster(gpu, group)))
                .collect(Collectors.toSet());
        return plan.choose(budget(options), AffineUse.in(faster));
    }

    private long budget(ProverOptions options) {
        // The context is there already, but the driver takes more for stacks when the first kernels run.
        long free = gpu.context().freeBytes() + MemoryPlan.CONTEXT_BYTES;
        return Math.min(free, options.deviceMemory().orElse(free));
    }

    @Override
    public Runnable pin(ProvingKey key) {
        gpu.context().enter();
        Pins.acquire(key.srs().memory(), gpu.context());
        return () -> Pins.release(key.srs().memory());
    }

    @Override
    public void exponentiate(Group group, MemorySegment points, LongConsumer pointsDone) {
        FixedBase.exponentiate(gpu, group, points, pointsDone);
    }

    @Override
    public PointMath openPointMath(ProverOptions options) {
        return GpuPointMath.within(gpu, budget(options));
    }

    /** For sealgrid's own checks and timings. */
    public Gpu gpu() {
        return gpu;
    }

    @Override
    public void close() {
        gpu.close();
    }
}
