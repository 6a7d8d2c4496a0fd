package io.sealgrid.kernels.selftest;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.cuda.CudaDevice;
import io.sealgrid.kernels.cuda.KernelChecks;
import io.sealgrid.kernels.internal.prover.MemorySaving;
import io.sealgrid.proofs.r1cs.Circuit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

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
    private final ProofChecks sparse;
    private final List<ProofChecks> opened = new ArrayList<>();

    private SelfTest(Device device, Size size) {
        this.device = device;
        this.size = size;
        sparse = size == Size.FULL ? open(SampleCircuit.compile(5), 13) : open(SampleCircuit.compile(1), 2);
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
        opened.forEach(ProofChecks::close);
    }

    private ProofChecks open(Circuit circuit, int proofs) {
        opened.add(new ProofChecks(device, circuit, proofs));
        return opened.getLast();
    }

    private Map<String, Runnable> checks() {
        Map<String, Runnable> checks = new LinkedHashMap<>();
        if (!(device instanceof CudaDevice cuda)) {
            checks.put("proofs verify", sparse::verifyProofs);
            return checks;
        }
        checks.putAll(KernelChecks.of(cuda, sparse.circuit, sparse.assignments.getFirst(), size == Size.FULL));
        if (size == Size.FULL) {
            checks.put("test setup", sparse::compareSetup);
            checks.put("proofs in the least memory", () -> sparse.compareStreamed(cuda, true));
        }
        checks.put("proofs with a resident SRS", sparse::compareResident);
        checks.put("proofs with a streamed SRS", () -> sparse.compareStreamed(cuda, false));
        ProofChecks dense = size == Size.FULL ? open(SampleCircuit.dense(35), 3) : open(SampleCircuit.dense(1), 2);
        checks.put(
                "dense witness", () -> KernelChecks.compareWitness(cuda, dense.circuit, dense.assignments.getFirst()));
        checks.put("dense proofs with a resident SRS", dense::compareResident);
        checks.put("dense proofs with a streamed SRS", () -> dense.compareStreamed(cuda, false));
        // Each of these takes another way through the quotient, and the first two add in affine coordinates.
        List<MemorySaving> savings = List.of(MemorySaving.NONE, MemorySaving.LITTLE, MemorySaving.ALL);
        ProofChecks bits = size == Size.FULL ? sparse : open(SampleCircuit.bits(), 1);
        checks.put("proofs with a derived key and without", () -> bits.compareSavings(cuda, savings));
        checks.put(
                "dense proofs with a derived key and without",
                () -> dense.compareSavings(cuda, size == Size.FULL ? savings : savings.subList(0, 1)));
        return checks;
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
}
