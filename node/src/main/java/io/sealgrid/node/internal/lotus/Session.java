package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.porep.SealProof;
import java.util.Optional;
import java.util.UUID;

/**
 * One worker, as the miner sees it. The miner reads its resources once, so another number of jobs needs another session.
 *
 * @param circuit that of its jobs; one without takes none
 * @param jobs how many the miner may have in flight
 */
record Session(UUID id, Optional<CircuitId> circuit, int jobs) {
    /** The id by which the miner learns that a session has ended. */
    static final Session CLOSED = new Session(new UUID(0, 0), Optional.empty(), 0);

    /** Any amount but 0, by which the miner would divide. */
    private static final long MEMORY_BYTES = 1L << 30;

    static Session of(CircuitId circuit, int jobs) {
        return new Session(UUID.randomUUID(), Optional.of(circuit), jobs);
    }

    static Session idle() {
        return new Session(UUID.randomUUID(), Optional.empty(), 0);
    }

    boolean isFor(CircuitId wanted) {
        return circuit.equals(Optional.of(wanted));
    }

    JsonNode taskTypes() {
        ObjectNode types = JsonRpc.JSON.createObjectNode();
        task().ifPresent(task -> types.putObject(task.type));
        return types;
    }

    /**
     * The limit is {@code MaxConcurrent}, which Lotus counts for each seal proof. Were it the CPUs, the miner would bind as many
     * jobs again to the session, and send them even after its end. The CPUs only show it which session is the least busy.
     */
    JsonNode info(String hostname, Keys keys) {
        ObjectNode info = JsonRpc.JSON.createObjectNode().put("Hostname", hostname);
        ObjectNode resources = info.putObject("Resources")
                .put("MemPhysical", MEMORY_BYTES)
                .put("CPUs", Math.max(1, jobs * SealProof.Version.values().length));
        resources.putArray("GPUs");
        ObjectNode needs = resources.putObject("Resources");
        task().ifPresent(task -> {
            ObjectNode byProof = needs.putObject(task.type);
            for (SealProof proof : SealProof.all()) {
                ObjectNode need = byProof.putObject(String.valueOf(proof.number()));
                if (keys.suffice(circuit.orElseThrow(), proof)) {
                    need.put("MaxConcurrent", jobs).put("MaxParallelism", 1);
                } else {
                    // One that is left out would get Lotus' default, which the session may meet.
                    need.put("MinMemory", 2 * MEMORY_BYTES);
                }
            }
        });
        return info;
    }

    private Optional<Task> task() {
        return circuit.flatMap(served -> Task.of(served.kind()));
    }
}
