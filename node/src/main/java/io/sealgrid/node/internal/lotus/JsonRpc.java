package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The envelope of JSON-RPC 2.0, as Lotus uses it. */
final class JsonRpc {
    static final JsonMapper JSON = new JsonMapper();
    static final String PREFIX = "Filecoin.";

    private JsonRpc() {}

    static ObjectNode message(JsonNode id) {
        return JSON.createObjectNode().put("jsonrpc", "2.0").set("id", id);
    }

    static ObjectNode result(JsonNode id, Object result) {
        return message(id).set("result", JSON.valueToTree(result));
    }

    static ObjectNode error(JsonNode id, int code, String text) {
        ObjectNode message = message(id);
        message.putObject("error").put("code", code).put("message", text);
        return message;
    }
}
