package io.sealgrid.node.server;

import io.sealgrid.client.cluster.Membership;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.event.Level;

/**
 * What a node is made of. The node runs the slow steps itself, side by side, and closes all that they return.
 *
 * @param membership joins the cluster
 * @param devices opens the devices
 * @param budget decides which keys are loaded at a time
 * @param deviceTimeout how long a device with work may finish nothing before it counts as hung, if not the default
 * @param testProof whether a device must make a valid proof with each key before it takes work
 * @param blinding gives the secrets of each proof
 * @param partitionLevel the level at which each finished partition is logged
 */
public record NodePlan(
        Supplier<Membership> membership,
        Supplier<List<Device>> devices,
        List<CircuitId> circuits,
        KeySource keys,
        SrsBudget budget,
        ProverOptions options,
        Optional<Duration> deviceTimeout,
        boolean testProof,
        Supplier<Blinding> blinding,
        Level partitionLevel) {
    /** Loads or makes a circuit's key, for use on the given devices. */
    @FunctionalInterface
    public interface KeySource {
        ProvingKey load(CircuitId circuit, List<Device> devices);

        /** The same without a derived key, for when that is in doubt. */
        default ProvingKey loadUnderived(CircuitId circuit, List<Device> devices) {
            return load(circuit, devices);
        }

        /** Empty if only loading tells. Such a key stays loaded. */
        default Optional<VerifyingKey> verifyingKey(CircuitId circuit) {
            return Optional.empty();
        }
    }
}
