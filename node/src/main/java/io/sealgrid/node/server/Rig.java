package io.sealgrid.node.server;

import com.google.common.collect.Iterators;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import io.sealgrid.node.testproof.TestProof;
import io.sealgrid.proofs.groth16.ProvingKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Starts and stops the provers of one device. Its methods are slow, and for one thread at a time. */
final class Rig {
    private final Device device;
    private final Station station;
    private final Shelf shelf;
    private final NodePlan plan;
    private final ProverOptions options;

    /** The circuits that have passed the test proof since the device was last started. */
    private final Set<String> tested = new HashSet<>();

    private long expressBytes;
    private Optional<String> lastCircuit = Optional.empty();

    Rig(Device device, Station station, Shelf shelf, NodePlan plan, ProverOptions options) {
        this.device = device;
        this.station = station;
        this.shelf = shelf;
        this.plan = plan;
        this.options = options;
    }

    /** Starts with the first circuit that is loaded. Test proofs of the others come before, so that a bad file shows now. */
    void open() {
        List<String> loaded = circuits(false).filter(shelf::isLoaded).toList();
        lastCircuit = loaded.stream().findFirst();
        if (plan.testProof()) {
            loaded.stream()
                    .skip(1)
                    .forEach(circuit -> startWith(Stream.of(circuit)).ifPresent(Bay::close));
        }
        start();
    }

    /** The express prover comes first, because the main one takes all the memory that is left. */
    void start() {
        if (station.isQuarantined()) {
            selfTest();
        }
        Optional<Bay> express = startWith(circuits(true));
        expressBytes = express.map(bay -> bay.prover().memory().deviceBytes()).orElse(0L);
        try {
            station.install(express, startWith(lastCircuit.stream()));
        } catch (RuntimeException failure) {
            try (Bay _ = express.orElse(null)) {
                throw failure;
            } finally {
                forget();
            }
        }
    }

    /** Starts the main prover of a vacant device, and becomes the owner of the lease. */
    Bay startMain(Shelf.Lease lease) {
        Bay bay = startWith(List.of(lease));
        lastCircuit = Optional.of(lease.circuit());
        return bay;
    }

    void stop() {
        forget();
        Iterator<Bay> bays = station.uninstall().iterator();
        try (Bay _ = Iterators.getNext(bays, null);
                Bay _ = Iterators.getNext(bays, null)) {
            // Both are closed, even if one fails.
        }
    }

    private void forget() {
        tested.clear();
        expressBytes = 0;
    }

    private void selfTest() {
        List<CheckResult> results = new ArrayList<>();
        SelfTest.run(device, SelfTest.Size.SMALL, results::add);
        results.stream().filter(result -> !result.passed()).findFirst().ifPresent(failed -> {
            throw new DeviceException("self-test, %s: %s".formatted(failed.name(), failed.detail()));
        });
    }

    /** Empty if none of them is loaded. */
    private Optional<Bay> startWith(Stream<String> circuits) {
        List<Shelf.Lease> leases =
                circuits.flatMap(circuit -> shelf.lease(circuit).stream()).toList();
        return leases.isEmpty() ? Optional.empty() : Optional.of(startWith(leases));
    }

    private Bay startWith(List<Shelf.Lease> leases) {
        try {
            List<ProvingKey> untested = leases.stream()
                    .filter(lease -> plan.testProof() && !tested.contains(lease.circuit()))
                    .map(Shelf.Lease::key)
                    .toList();
            Prover prover = device.start(leases.stream().map(Shelf.Lease::key).toList(), optionsLeft());
            Bay bay = new Bay(
                    new TestProof(untested, plan.blinding())
                            .passed(device.info().id(), prover),
                    leases);
            tested.addAll(bay.circuits());
            return bay;
        } catch (RuntimeException failure) {
            leases.forEach(Shelf.Lease::close);
            throw failure;
        }
    }

    private ProverOptions optionsLeft() {
        OptionalLong limit = options.deviceMemory();
        return limit.isEmpty()
                ? options
                : new ProverOptions(OptionalLong.of(limit.getAsLong() - expressBytes), options.witnessThreads());
    }

    private Stream<String> circuits(boolean express) {
        return shelf.served().stream().map(ServedKey::name).filter(circuit -> Station.isExpress(circuit) == express);
    }
}
