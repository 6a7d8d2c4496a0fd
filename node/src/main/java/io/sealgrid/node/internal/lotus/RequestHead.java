package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.io.ByteSource;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.porep.SealProof;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * What is needed to answer a request. Lotus writes it first, so the rest is not even read.
 *
 * @param method empty if the request has none
 * @param sector the first parameter of a job: {@code {"ID":{"Miner":1000,"Number":1},"ProofType":8}}
 */
record RequestHead(JsonNode id, String method, JsonNode sector) {
    /** Takes what comes before any damage. That of a job shows when the job is read, and is reported as its result. */
    static RequestHead read(ByteSource request) throws IOException {
        JsonNode id = NullNode.instance;
        String method = "";
        JsonNode sector = MissingNode.getInstance();
        try (InputStream in = request.openStream();
                JsonParser json = JsonRpc.JSON.createParser(in)) {
            json.nextToken();
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                String key = json.currentName();
                JsonToken value = json.nextToken();
                if (key.equals("id") && value.isScalarValue()) {
                    id = JsonRpc.JSON.readTree(json);
                } else if (key.equals("method") && value == JsonToken.VALUE_STRING) {
                    method = json.getText();
                } else if (key.equals("params") && value == JsonToken.START_ARRAY) {
                    if (json.nextToken() == JsonToken.START_OBJECT) {
                        sector = JsonRpc.JSON.readTree(json);
                        json.nextToken();
                    }
                    if (!id.isNull() && !method.isEmpty()) {
                        break;
                    }
                    for (; !json.hasToken(JsonToken.END_ARRAY); json.nextToken()) {
                        json.skipChildren();
                    }
                } else {
                    json.skipChildren();
                }
            }
        } catch (JsonProcessingException | CharConversionException _) {
            // The head is what has been found so far.
        }
        return new RequestHead(id, method, sector);
    }

    Optional<Task> task() {
        return Task.ofMethod(method);
    }

    /** An update names its sector's seal proof too. */
    Optional<SealProof> sealProof() {
        int number = sector.path("ProofType").asInt(-1);
        return SealProof.all().stream()
                .filter(proof -> proof.number() == number)
                .findFirst();
    }

    Optional<CircuitId> circuit() {
        return task().flatMap(task -> sealProof().map(proof -> new CircuitId(task.kind, proof.size())));
    }
}
