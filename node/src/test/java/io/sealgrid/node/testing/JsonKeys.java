package io.sealgrid.node.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Collectors;

/** Programs read the keys of our JSON, so tests pin them: renaming a record's component would change one. */
public final class JsonKeys {
    private JsonKeys() {}

    /** An object's keys in their order, with spaces between them. */
    public static String of(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).collect(Collectors.joining(" "));
    }
}
