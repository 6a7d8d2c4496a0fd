package io.sealgrid.proofs.internal.codec;

import com.fasterxml.jackson.core.JsonFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/** Reads text that begins with ASCII, in UTF-8 or UTF-16, with or without a byte-order mark. */
public final class TextDecoding {
    /** Without a table of names, Jackson puts a reader under its parser for every encoding, even UTF-8. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private TextDecoding() {}

    public static Reader reader(InputStream bytes) throws IOException {
        return (Reader) FACTORY.createParser(bytes).getInputSource();
    }
}
