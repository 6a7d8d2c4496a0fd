package io.sealgrid.node.server;

import com.google.common.base.Throwables;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.host.Workers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a node's devices, the one copy of each key that they share, and a prover for each device. */
final class Engines implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);

    /** A device at work. */
    record Engine(DeviceInfo info, Prover prover) {}

    private final List<Device> devices = new ArrayList<>();
    private final Map<String, ProvingKey> keys = new LinkedHashMap<>();
    private final Map<String, Engine> engines = new ConcurrentHashMap<>();

    /** After a failure, {@link #close} frees whatever had been opened. */
    void open(NodePlan plan) {
        devices.addAll(plan.devices().get());
        for (CircuitId circuit : plan.circuits()) {
            keys.put(circuit.toString(), plan.keys().load(circuit, List.copyOf(devices)));
        }
        new Workers(devices.size()).forRanges(devices.size(), 1, (i, _) -> start(devices.get((int) i), plan.options()));
    }

    /** In the order in which the devices were named. */
    List<Engine> all() {
        return devices.stream().map(device -> engines.get(device.info().id())).toList();
    }

    /** By the circuit's name. */
    Map<String, ProvingKey> keys() {
        return keys;
    }

    /** Provers read the keys' memory and devices may have it pinned, so the keys go last. */
    @Override
    public void close() {
        engines.values().forEach(engine -> close(engine.prover()::close));
        devices.forEach(device -> close(device::close));
        keys.values().forEach(ProvingKey::close);
    }

    private void start(Device device, ProverOptions options) {
        Prover prover = device.start(List.copyOf(keys.values()), options);
        engines.put(device.info().id(), new Engine(device.info(), prover));
    }

    private static void close(Runnable closing) {
        try {
            closing.run();
        } catch (RuntimeException failure) {
            LOG.warn(
                    "a device did not stop cleanly: {}",
                    Throwables.getRootCause(failure).toString());
        }
    }
}
