package io.sealgrid.node.internal.intake;

import com.google.common.hash.HashCode;
import io.sealgrid.client.Priority;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.sector.MinerId;
import java.util.Optional;

/**
 * What a front end asks of the intake.
 *
 * @param name the caller's own text for it, which need not be unique or printable
 * @param retryKey a request with the key of an unfinished job joins that job
 * @param options for the farm; the intake sets their priority and outage timeout
 */
public record JobRequest(
        CircuitId.Kind kind,
        String name,
        Priority priority,
        Optional<HashCode> retryKey,
        SubmitOptions options,
        Payload payload,
        Optional<Subject> subject) {
    /** Whose job the caller says it is. An update does not tell, and any other job only once it has been read. */
    public record Subject(MinerId miner, long sector) {}

    public JobRequest(
            CircuitId.Kind kind,
            String name,
            Priority priority,
            Optional<HashCode> retryKey,
            SubmitOptions options,
            Payload payload) {
        this(kind, name, priority, retryKey, options, payload, Optional.empty());
    }

    /** A PoSt's sector is ignored. */
    public JobRequest about(MinerId miner, long sector) {
        return new JobRequest(
                kind, name, priority, retryKey, options, payload, Optional.of(new Subject(miner, sector)));
    }

    /** A request of sealing software, which is answered with the {@code chainBytes()} of its proof. */
    public static JobRequest forChain(
            CircuitId.Kind kind, String name, Priority priority, Optional<HashCode> retryKey, Payload payload) {
        return new JobRequest(
                kind, name, priority, retryKey, SubmitOptions.defaults().withAggregation(true), payload);
    }
}
