package io.sealgrid.proofs.input;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Takes the reference's PoSt and SnapDeals jobs apart and puts them together again. */
final class Requests {
    private Requests() {}

    static ObjectNode of(String name) {
        try {
            return (ObjectNode) Jobs.JSON.readTree(ReferenceFiles.job(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<byte[]> vanillaProofs(ObjectNode request) {
        return new ArrayList<>(request.required("vanilla_proofs")
                .valueStream()
                .map(item -> Base64.getDecoder().decode(item.asText()))
                .toList());
    }

    static ObjectNode with(ObjectNode request, List<byte[]> vanillaProofs) {
        ObjectNode copy = request.deepCopy();
        ArrayNode list = copy.putArray("vanilla_proofs");
        vanillaProofs.forEach(proof -> list.add(Base64.getEncoder().encodeToString(proof)));
        return copy;
    }

    /** An update as Go writes Curio's {@code ProofData}. */
    static ObjectNode forTheMarket(ObjectNode request) throws IOException {
        ObjectNode payload = Jobs.JSON.createObjectNode().putNull("PoRep");
        payload.putObject("SectorID").put("Miner", 1000).put("Number", 1);
        ObjectNode snap = payload.putObject("Snap")
                .put("ProofType", request.path("registered_proof").asInt());
        snap.set("old_r", Jobs.array(request.required("comm_r_old").binaryValue()));
        snap.set("new_r", Jobs.array(request.required("comm_r_new").binaryValue()));
        snap.set("new_d", Jobs.array(request.required("comm_d_new").binaryValue()));
        snap.set("Proofs", request.required("vanilla_proofs"));
        return payload;
    }

    static ProofJob read(Object request) {
        return JobReader.read(new ByteArrayInputStream(Jobs.utf8(request)));
    }
}
