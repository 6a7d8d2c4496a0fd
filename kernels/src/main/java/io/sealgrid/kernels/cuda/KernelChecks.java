package io.sealgrid.kernels.cuda;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.internal.checks.CheckBench;
import io.sealgrid.kernels.internal.checks.FieldChecks;
import io.sealgrid.kernels.internal.checks.PointChecks;
import io.sealgrid.kernels.internal.checks.PointMathChecks;
import io.sealgrid.kernels.internal.checks.PolynomialChecks;
import io.sealgrid.kernels.internal.checks.WitnessChecks;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.FixedBase;
import io.sealgrid.kernels.internal.prover.AffineUse;
import io.sealgrid.kernels.internal.prover.MemorySaving;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The self-test's way into the kernels. A check throws {@link DeviceException} where the GPU and the CPU disagree. */
public final class KernelChecks {
    private KernelChecks() {}

    /** By name, in the order in which kernels build on each other. */
    public static Map<String, Runnable> of(CudaDevice device, Circuit circuit, Assignment assignment, boolean large) {
        Map<String, Consumer<CheckBench>> checks = new LinkedHashMap<>();
        checks.put("scalar field", FieldChecks::scalarField);
        checks.put("base field", FieldChecks::baseField);
        checks.put("rows of A, B and C", bench -> PolynomialChecks.rows(bench, circuit, assignment));
        checks.put("transforms and quotient", bench -> PolynomialChecks.quotients(bench, large ? 20 : 12));
        for (Group group : Group.values()) {
            int points = large ? 70_001 : 1_101;
            checks.put(
                    "multiples of the generator of " + group,
                    bench -> PointChecks.exponentiation(bench, group, large ? FixedBase.WIDE_FROM : points));
            checks.put("bit sums in " + group, bench -> PointChecks.bitSums(bench, group, points));
            checks.put("MSM in " + group, bench -> PointChecks.msms(bench, group, Coordinates.XYZZ, points));
            checks.put("affine MSM in " + group, bench -> PointChecks.msms(bench, group, Coordinates.AFFINE, points));
        }
        checks.put("multiples and transforms of points", bench -> PointMathChecks.all(bench, large ? 13 : 5));
        Map<String, Runnable> runnable = new LinkedHashMap<>();
        checks.forEach((name, check) -> runnable.put(name, () -> run(device, check)));
        return runnable;
    }

    /** For a circuit that has formulas. */
    public static void compareWitness(CudaDevice device, Circuit circuit, Assignment assignment) {
        run(device, bench -> WitnessChecks.formulas(bench, circuit, assignment));
    }

    /** A prover that works as on a card that is far too small for the keys; the smallest cards get narrower windows. */
    public static Prover startStreaming(CudaDevice device, List<ProvingKey> keys, boolean smallest) {
        return start(device, keys, smallest ? MemorySaving.MOST : MemorySaving.SOME, Session.GRANULE);
    }

    /**
     * A prover that saves memory whatever the card has, and adds in affine coordinates where that saving allows. If it
     * streams, it keeps {@code residentBytes} of the SRS.
     */
    public static Prover start(CudaDevice device, List<ProvingKey> keys, MemorySaving saving, long residentBytes) {
        return device.start(
                keys,
                plan -> saving.canStream()
                        ? plan.streaming(saving, AffineUse.ALWAYS, residentBytes)
                        : plan.resident(saving, AffineUse.ALWAYS),
                ProverOptions.defaults());
    }

    private static void run(CudaDevice device, Consumer<CheckBench> check) {
        try (CheckBench bench = new CheckBench(device.gpu())) {
            check.accept(bench);
        }
    }
}
