package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft.Field;
import java.io.IOException;
import java.util.Map;

/** Gathers the keys of a {@code SubmitProofRequest}, in protobuf's JSON form, that no form of a sealed sector has. */
final class JsonRequest {
    private static final Map<String, Field> BYTES = Map.of(
            "vanillaproof", Field.VANILLA_PROOF,
            "randomness", Field.RANDOMNESS,
            "commrold", Field.COMM_R_OLD,
            "commrnew", Field.COMM_R_NEW,
            "commdnew", Field.COMM_D_NEW);

    private final RequestDraft request;
    private final RequestBytes bytes;

    JsonRequest(RequestDraft request) {
        this.request = request;
        bytes = new RequestBytes(request);
    }

    /** Reads the value of a key without underscores, and says whether it was one of a request. */
    boolean read(String key, JsonCursor json) throws IOException {
        switch (key) {
            case "proofkind" -> request.kind = kind(json);
            case "partitionindex" -> request.partitionIndex = json.unsigned();
            case "vanillaproofs" -> {
                if (!json.atList()) {
                    return false;
                }
                if (request.vanillaProofs != null) {
                    throw json.problem("is given twice");
                }
                request.vanillaProofs = bytes.list(json);
            }
            case "registeredproof" -> {
                if (json.atName()) {
                    return false;
                }
                request.registeredProof.state("the file's " + json.pointer().substring(1), json.unsigned());
            }
            default -> {
                // Forms of a sealed sector may have such a key for something else.
                Field field = BYTES.get(key);
                if (field == null || !json.atString()) {
                    return false;
                }
                if (request.fields.put(field, bytes.value(json)) != null) {
                    throw json.problem("is given twice");
                }
            }
        }
        return true;
    }

    private static Kind kind(JsonCursor json) throws IOException {
        String name = json.atName() ? json.string() : Long.toUnsignedString(json.unsigned());
        return switch (name) {
            case "POREP_SEAL_COMMIT", "1" -> Kind.POREP;
            case "SNAP_DEALS_UPDATE", "2" -> Kind.SNAP;
            case "WINDOW_POST_PARTITION", "3" -> Kind.WINDOW;
            case "WINNING_POST", "4" -> Kind.WINNING;
            default ->
                throw json.problem("must be POREP_SEAL_COMMIT, SNAP_DEALS_UPDATE, WINDOW_POST_PARTITION or"
                        + " WINNING_POST, not " + Quoting.quote(name));
        };
    }
}
