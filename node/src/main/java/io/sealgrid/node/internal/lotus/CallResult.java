package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Base64;
import java.util.List;
import java.util.Objects;

/** The request that ends a call. It is stored as JSON, so its components keep their names. */
record CallResult(String method, List<JsonNode> params) {
    CallResult {
        Objects.requireNonNull(method);
        params = List.copyOf(params);
    }

    static CallResult proof(JobCall call, byte[] proof) {
        return of(call, new TextNode(Base64.getEncoder().encodeToString(proof)), NullNode.instance);
    }

    /** For these tasks Lotus treats all codes alike, and 0 is that of an unknown error. */
    static CallResult failure(JobCall call, String cause) {
        return of(
                call,
                NullNode.instance,
                JsonRpc.JSON.createObjectNode().put("Code", 0).put("Message", "sealgrid: " + cause));
    }

    private static CallResult of(JobCall call, JsonNode proof, JsonNode error) {
        return new CallResult("Return" + call.task().method, List.of(call.callId(), proof, error));
    }
}
