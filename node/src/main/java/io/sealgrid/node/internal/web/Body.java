package io.sealgrid.node.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sealgrid.node.output.Json;
import java.nio.ByteBuffer;

/** What a request is answered with. */
record Body(String type, ByteBuffer bytes) {
    static Body json(Object tree) {
        return text("application/json", Json.line(tree));
    }

    static Body csv(String rows) {
        return text("text/csv", rows + "\n");
    }

    static Body text(String type, String text) {
        return new Body(type + "; charset=utf-8", ByteBuffer.wrap(text.getBytes(UTF_8)));
    }
}
