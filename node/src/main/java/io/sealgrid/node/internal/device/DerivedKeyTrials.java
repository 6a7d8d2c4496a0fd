package io.sealgrid.node.internal.device;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether a derived key or a device is to blame for a wrong proof. If the key's previous proof was valid, it is
 * the device. Otherwise the key is set aside, and that device's next proof decides: a valid one leaves the key out
 * until the node restarts, and a wrong one brings it back. Thread-safe.
 */
public final class DerivedKeyTrials {
    private static final Logger LOG = LoggerFactory.getLogger(DerivedKeyTrials.class);

    /** Loads a circuit's key again, with or without its derived key. It does not block. */
    public interface Reloader {
        CompletableFuture<Reply> reload(CircuitId circuit, boolean derived);
    }

    private static final class Trial {
        /** The devices that have failed without the key too. */
        final Set<String> faultyDevices = new HashSet<>();

        boolean lastWasValid;

        /** One fault spoils all the proofs that a prover has at the time, which then count once. */
        @Nullable
        Object blamedProver;

        /** The device whose next proof decides. */
        @Nullable
        String accuser;

        Optional<CompletableFuture<Reply>> settingAside = Optional.empty();
    }

    private final Map<CircuitId, Trial> trials = new HashMap<>();
    private final Reloader reloader;

    public DerivedKeyTrials(Reloader reloader) {
        this.reloader = reloader;
    }

    public synchronized void noteValid(String device, CircuitId circuit, ProvingKey key) {
        Trial trial = trial(circuit);
        if (key.srs().isDerived()) {
            trial.lastWasValid = true;
        } else if (device.equals(trial.accuser)) {
            trial.accuser = null;
            LOG.error(
                    "the derived key of {} is at fault, since device {} proves rightly without it;"
                            + " delete it, derive it again, and restart the node",
                    circuit,
                    device);
        }
    }

    /**
     * Notes a proof that failed.
     *
     * @param prover tells one run of a device from the next
     * @return if the key is suspected, the load of its replacement; empty if the device is to blame
     */
    public synchronized Optional<CompletableFuture<Reply>> noteWrong(
            String device, Object prover, CircuitId circuit, ProvingKey key) {
        Trial trial = trial(circuit);
        if (!key.srs().isDerived()) {
            if (device.equals(trial.accuser)) {
                LOG.warn("device {} fails without the derived key of {} too, so that key comes back", device, circuit);
                trial.faultyDevices.add(device);
                trial.accuser = null;
                trial.settingAside = Optional.empty();
                var _ = reloader.reload(circuit, true);
            }
            return Optional.empty();
        }
        if (trial.settingAside.isPresent()) {
            return trial.settingAside;
        }
        if (trial.faultyDevices.contains(device)) {
            return Optional.empty();
        }
        if (trial.lastWasValid || prover.equals(trial.blamedProver)) {
            trial.lastWasValid = false;
            trial.blamedProver = prover;
            return Optional.empty();
        }
        LOG.warn("a proof with the derived key of {} failed on device {}; trying without that key", circuit, device);
        trial.accuser = device;
        trial.settingAside = Optional.of(reloader.reload(circuit, false));
        return trial.settingAside;
    }

    private Trial trial(CircuitId circuit) {
        return trials.computeIfAbsent(circuit, _ -> new Trial());
    }
}
