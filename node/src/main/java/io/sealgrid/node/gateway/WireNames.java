package io.sealgrid.node.gateway;

import io.grpc.Status;
import io.sealgrid.client.Priority;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.CircuitId.Kind;

/** Translates between the protocol's names and ours. */
final class WireNames {
    private WireNames() {}

    static Kind kind(ProofKind kind) {
        return switch (kind) {
            case POREP_SEAL_COMMIT -> Kind.POREP;
            case SNAP_DEALS_UPDATE -> Kind.SNAP;
            case WINDOW_POST_PARTITION -> Kind.WINDOW;
            case WINNING_POST -> Kind.WINNING;
            case PROOF_KIND_UNSPECIFIED, UNRECOGNIZED ->
                throw Status.INVALID_ARGUMENT
                        .withDescription("the proof_kind is missing or unknown")
                        .asRuntimeException();
        };
    }

    static String of(Kind kind) {
        return switch (kind) {
            case POREP -> "porep-c2";
            case SNAP -> "snap-update";
            case WINDOW -> "window-post";
            case WINNING -> "winning-post";
        };
    }

    static Priority priority(SubmitProofRequest request) {
        return switch (request.getPriority()) {
            case LOW -> Priority.LOW;
            case NORMAL, PRIORITY_UNSPECIFIED, UNRECOGNIZED -> Priority.NORMAL;
            case HIGH, CRITICAL -> Priority.HIGH;
        };
    }

    /** Such as {@code wpost-32g}. The protocol has no names for the test sizes, so they keep ours. */
    static String of(CircuitId circuit) {
        String name = circuit.toString();
        return circuit.size().isProduction() ? name.replace("window", "wpost").replace("GiB", "g") : name;
    }
}
