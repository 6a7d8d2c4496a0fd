package io.sealgrid.node.internal.lotus;

import io.sealgrid.proofs.circuits.CircuitId.Kind;
import java.util.Optional;
import java.util.stream.Stream;

/** What the worker does for the miner. */
enum Task {
    COMMIT2("seal/v0/commit/2", "SealCommit2", Kind.POREP),
    UPDATE2("seal/v0/provereplicaupdate/2", "ProveReplicaUpdate2", Kind.SNAP);

    /** Its name in the miner's scheduler. */
    final String type;

    final String method;
    final Kind kind;

    Task(String type, String method, Kind kind) {
        this.type = type;
        this.method = method;
        this.kind = kind;
    }

    static Optional<Task> of(Kind kind) {
        return Stream.of(values()).filter(task -> task.kind == kind).findFirst();
    }

    static Optional<Task> ofMethod(String method) {
        return Stream.of(values())
                .filter(task -> method.equals(JsonRpc.PREFIX + task.method))
                .findFirst();
    }
}
