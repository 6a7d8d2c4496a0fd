package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.Limits;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft.Field;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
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
    private long bytes;

    JsonRequest(RequestDraft request) {
        this.request = request;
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
                request.vanillaProofs = vanillaProofs(json);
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
                if (request.fields.put(field, base64(json)) != null) {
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

    private List<byte[]> vanillaProofs(JsonCursor json) throws IOException {
        if (request.vanillaProofs != null) {
            throw json.problem("is given twice");
        }
        List<byte[]> proofs = new ArrayList<>();
        while (json.nextItem()) {
            if (proofs.size() == Limits.VANILLA_PROOFS) {
                throw json.problem("is past the limit of %d vanilla proofs".formatted(Limits.VANILLA_PROOFS));
            }
            proofs.add(base64(json));
        }
        return proofs;
    }

    private byte[] base64(JsonCursor json) throws IOException {
        InputStream decoded = json.base64();
        byte[] value = Place.at(json.pointer(), () -> decoded.readNBytes((int) (Limits.REQUEST_BYTES - bytes) + 1));
        bytes += value.length;
        if (bytes > Limits.REQUEST_BYTES) {
            throw new InvalidInputException(
                    "the request holds more than the limit of %d MiB".formatted(Limits.REQUEST_BYTES >> 20));
        }
        return value;
    }
}
