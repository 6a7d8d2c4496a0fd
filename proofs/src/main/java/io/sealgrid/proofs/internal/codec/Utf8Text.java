package io.sealgrid.proofs.internal.codec;

import static io.sealgrid.proofs.internal.codec.Peekable.ANY;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;

/** Brings JSON text to UTF-8 without a byte-order mark. Windows PowerShell's {@code >} writes UTF-16. */
public final class Utf8Text {
    private Utf8Text() {}

    public static Peekable of(Peekable text) throws IOException {
        if (text.startsWith(0xff, 0xfe) || text.startsWith(0xfe, 0xff)) {
            return transcode(text, UTF_16);
        }
        // JSON begins with ASCII, so without a mark the zero bytes show the order.
        if (text.startsWith(ANY, 0, ANY, 0)) {
            return transcode(text, UTF_16LE);
        }
        if (text.startsWith(0, ANY, 0, ANY)) {
            return transcode(text, UTF_16BE);
        }
        if (text.startsWith(0xef, 0xbb, 0xbf)) {
            text.skipNBytes(3);
        }
        return text;
    }

    private static Peekable transcode(InputStream text, Charset charset) throws IOException {
        CharSource characters = new CharSource() {
            @Override
            public Reader openStream() {
                return new InputStreamReader(text, charset);
            }
        };
        return new Peekable(characters.asByteSource(UTF_8).openStream());
    }
}
