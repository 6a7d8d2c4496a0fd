package io.sealgrid.node.internal.device;

import com.google.common.collect.Iterators;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.node.testproof.TestProof;
import io.sealgrid.node.testproof.TestProofException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts and stops the provers of one device. Its methods are slow, and for one thread at a time. */
public final class ProverLauncher {
    private final Device device;
    private final DeviceGate gate;
    private final SrsStore store;
    private final DerivedKeyTrials trials;
    private final boolean testProof;
    private final Supplier<Blinding> blinding;
    private final ProverOptions options;

    /** The circuits that have passed the test proof since the device was last started. */
    private final Set<CircuitId> tested = new HashSet<>();

    private long expressBytes;
    private Optional<CircuitId> lastCircuit;

    public ProverLauncher(
            Device device,
            DeviceGate gate,
            SrsStore store,
            DerivedKeyTrials trials,
            ProverOptions options,
            boolean testProof,
            Supplier<Blinding> blinding) {
        this.device = device;
        this.gate = gate;
        this.store = store;
        this.trials = trials;
        this.testProof = testProof;
        this.blinding = blinding;
        this.options = options;
        lastCircuit = circuits(false).filter(store::isLoaded).findFirst();
    }

    DerivedKeyTrials trials() {
        return trials;
    }

    /** The first start. It waits for the official key if a derived one fails, so that the node is ready with a verdict. */
    void open() {
        while (true) {
            try {
                openLoaded();
                return;
            } catch (SuspectKeyException suspect) {
                suspect.awaitReplacement();
            }
        }
    }

    /** Starts with the first circuit that is loaded. Test proofs of the others come before, so that a bad file shows now. */
    private void openLoaded() {
        List<CircuitId> loaded = circuits(false).filter(store::isLoaded).toList();

        if (testProof) {
            loaded.stream()
                    .skip(1)
                    .forEach(circuit -> startWith(Stream.of(circuit)).ifPresent(RunningProver::close));
        }
        start();
    }

    /** The express prover comes first, because the main one takes all the memory that is left. */
    void start() {
        if (gate.isQuarantined()) {
            selfTest();
        }
        Optional<RunningProver> express = startWith(circuits(true));
        expressBytes = express.map(prover -> prover.memory().deviceBytes()).orElse(0L);
        try {
            gate.install(express, startWith(lastCircuit.stream()));
        } catch (RuntimeException failure) {
            try (RunningProver _ = express.orElse(null)) {
                throw failure;
            } finally {
                forget();
            }
        }
    }

    /** Starts the main prover of a vacant device, and becomes the owner of the lease. */
    RunningProver startMain(SrsStore.Lease lease) {
        RunningProver prover = startWith(List.of(lease));
        lastCircuit = Optional.of(lease.circuit());
        return prover;
    }

    void stop() {
        forget();
        Iterator<RunningProver> provers = gate.uninstall().iterator();
        try (RunningProver _ = Iterators.getNext(provers, null);
                RunningProver _ = Iterators.getNext(provers, null)) {
            // Both are closed, even if one fails.
        }
    }

    private void forget() {
        tested.clear();
        expressBytes = 0;
    }

    /** The check of room is quick, and unlike the self-test it shows a fault that needs a new process as such. */
    private void selfTest() {
        List<Circuit> wanted = Stream.concat(circuits(true), lastCircuit.stream())
                .map(CircuitId::compile)
                .toList();
        if (!wanted.isEmpty()) {
            device.requireRoom(wanted, options);
        }
        List<CheckResult> results = new ArrayList<>();
        SelfTest.run(device, SelfTest.Size.SMALL, results::add);
        results.stream().filter(result -> !result.passed()).findFirst().ifPresent(failed -> {
            throw new DeviceException("self-test, %s: %s".formatted(failed.name(), failed.detail()));
        });
    }

    /** Empty if none of them is loaded. */
    private Optional<RunningProver> startWith(Stream<CircuitId> circuits) {
        List<SrsStore.Lease> leases =
                circuits.flatMap(circuit -> store.lease(circuit).stream()).toList();
        return leases.isEmpty() ? Optional.empty() : Optional.of(startWith(leases));
    }

    private RunningProver startWith(List<SrsStore.Lease> leases) {
        try {
            Prover started =
                    device.start(leases.stream().map(SrsStore.Lease::key).toList(), optionsLeft());
            leases.stream().filter(this::needsTest).forEach(lease -> test(started, lease));
            RunningProver prover = new RunningProver(started, leases);
            tested.addAll(prover.circuits());
            return prover;
        } catch (RuntimeException failure) {
            leases.forEach(SrsStore.Lease::close);
            throw failure;
        }
    }

    /** Winning PoSt has no time to find out that its derived key is wrong. */
    private boolean needsTest(SrsStore.Lease lease) {
        return !tested.contains(lease.circuit())
                && (testProof
                        || (ServedKey.isExpress(lease.circuit())
                                && lease.key().srs().isDerived()));
    }

    /** Closes the prover if it fails. */
    private void test(Prover prover, SrsStore.Lease lease) {
        String id = device.info().id();
        try {
            new TestProof(List.of(lease.key()), blinding).passed(id, prover);
            trials.noteValid(id, lease.circuit(), lease.key());
        } catch (TestProofException failure) {
            throw trials.noteWrong(id, prover, lease.circuit(), lease.key())
                    .<RuntimeException>map(replacement -> new SuspectKeyException(failure, replacement))
                    .orElse(failure);
        }
    }

    private ProverOptions optionsLeft() {
        OptionalLong limit = options.deviceMemory();
        return limit.isEmpty()
                ? options
                : new ProverOptions(OptionalLong.of(limit.getAsLong() - expressBytes), options.witnessThreads());
    }

    private Stream<CircuitId> circuits(boolean express) {
        return store.served().stream()
                .map(ServedKey::circuit)
                .filter(circuit -> ServedKey.isExpress(circuit) == express);
    }
}
