package io.sealgrid.kernels.selftest;

import com.google.common.base.Suppliers;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.cuda.CudaDevice;
import io.sealgrid.kernels.cuda.KernelChecks;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Runs a device through every kernel, a test setup and whole proofs, and compares each result with the CPU's. */
public final class SelfTest implements AutoCloseable {
    /** How large the checks are. */
    public enum Size {
        /** Leaves out what only large inputs reach: a third pass of a transform, and the wide table of a setup. */
        SMALL,
        FULL
    }

    private final Device device;
    private final Size size;
    private final Circuit circuit;
    private final List<Assignment> assignments;
    private final TestKey secrets = TestKey.fromLabel("self-test");
    private final ProvingKey key;
    private final Supplier<List<Proof>> expectedProofs;

    private SelfTest(Device device, Size size) {
        this.device = device;
        this.size = size;
        circuit = SampleCircuit.compile(size == Size.FULL ? 5 : 1);
        RandomGenerator random = new SplittableRandom(1);
        assignments = Stream.generate(() -> SampleCircuit.randomAssignment(circuit, random))
                .limit(size == Size.FULL ? 13 : 2)
                .toList();
        key = setUp(new CpuDevice());
        expectedProofs = Suppliers.memoize(() -> prove(new CpuDevice().start(List.of(key), ProverOptions.defaults())));
    }

    /** Reports each check as it ends, and returns whether all passed. */
    public static boolean run(Device device, Consumer<CheckResult> results) {
        return run(device, Size.FULL, results);
    }

    public static boolean run(Device device, Size size, Consumer<CheckResult> results) {
        try (SelfTest test = new SelfTest(device, size)) {
            boolean passed = true;
            for (Map.Entry<String, Runnable> check : test.checks().entrySet()) {
                CheckResult result = attempt(check.getKey(), check.getValue());
                results.accept(result);
                passed &= result.passed();
            }
            return passed;
        }
    }

    @Override
    public void close() {
        key.close();
    }

    private Map<String, Runnable> checks() {
        Map<String, Runnable> checks = new LinkedHashMap<>();
        if (!(device instanceof CudaDevice cuda)) {
            checks.put("proofs verify", () -> verify(prove(device.start(List.of(key), ProverOptions.defaults()))));
            return checks;
        }
        checks.putAll(KernelChecks.of(cuda, circuit, assignments.getFirst(), size == Size.FULL));
        if (size == Size.FULL) {
            checks.put("test setup", this::compareSetup);
            checks.put(
                    "proofs in the least memory",
                    () -> compareProofs(KernelChecks.startStreaming(cuda, List.of(key), true)));
        }
        checks.put(
                "proofs with a resident SRS",
                () -> compareProofs(device.start(List.of(key), ProverOptions.defaults())));
        checks.put(
                "proofs with a streamed SRS",
                () -> compareProofs(KernelChecks.startStreaming(cuda, List.of(key), false)));
        return checks;
    }

    private void compareSetup() {
        try (ProvingKey own = setUp(device)) {
            require(own.srs().memory().mismatch(key.srs().memory()) < 0, "the SRS differs from the CPU's");
        }
    }

    private void compareProofs(Prover prover) {
        List<Proof> proofs = prove(prover);
        require(proofs.equals(expectedProofs.get()), "a proof differs from the CPU's");
        verify(proofs);
    }

    private void verify(List<Proof> proofs) {
        Verifier verifier = new Verifier(key.srs().vk());
        for (int i = 0; i < proofs.size(); i++) {
            require(verifier.verify(proofs.get(i), assignments.get(i).inputs()), "a proof is not valid");
        }
    }

    /** Closes the prover. */
    private List<Proof> prove(Prover prover) {
        try (prover) {
            List<CompletableFuture<PartitionProof>> queued = assignments.stream()
                    .map(assignment -> prover.submit(key, assignment, secrets.blinding()))
                    .toList();
            return queued.stream().map(partition -> partition.join().proof()).toList();
        }
    }

    private ProvingKey setUp(Device on) {
        return TestSetup.generate(circuit, secrets, on, Placement.FIRST_TOUCH, Progress.NONE);
    }

    private static CheckResult attempt(String name, Runnable check) {
        long start = System.nanoTime();
        Optional<String> failure = Optional.empty();
        try {
            check.run();
        } catch (RuntimeException e) {
            failure = Optional.of(e instanceof DeviceException ? String.valueOf(e.getMessage()) : e.toString());
        }
        return new CheckResult(
                name, failure.isEmpty(), failure.orElse(""), Duration.ofNanos(System.nanoTime() - start));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new DeviceException(otherwise);
        }
    }
}
