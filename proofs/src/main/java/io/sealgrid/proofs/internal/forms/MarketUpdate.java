package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.JsonCursor.Fields;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft.Field;
import java.io.IOException;

/** The {@code Snap} of a payload of Curio's proof market (lib/proof/update_vproof_types.go). */
final class MarketUpdate {
    private MarketUpdate() {}

    static void read(JsonCursor json, RequestDraft request) throws IOException {
        request.kind = Kind.SNAP;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "prooftype" -> request.registeredProof.state("the file's Snap/ProofType", json.unsigned());
                case "old_r" -> request.fields.put(Field.COMM_R_OLD, json.bytes32());
                case "new_r" -> request.fields.put(Field.COMM_R_NEW, json.bytes32());
                case "new_d" -> request.fields.put(Field.COMM_D_NEW, json.bytes32());
                case "proofs" -> request.vanillaProofs = new RequestBytes(request).list(json);
                default -> json.skip();
            }
        }
    }
}
