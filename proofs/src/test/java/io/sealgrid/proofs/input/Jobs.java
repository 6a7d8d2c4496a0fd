package io.sealgrid.proofs.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Takes reference jobs apart and puts them together again. All of them are sector 1 of miner 1000. */
final class Jobs {
    static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private Jobs() {}

    /** The Commit Phase 1 output inside a reference job. */
    static ObjectNode output(String name) {
        try {
            return (ObjectNode) JSON.readTree(
                    JSON.readTree(ReferenceFiles.job(name)).get("Phase1Out").binaryValue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file such as {@code commit-phase1-output}, laid out as another tool writes it. */
    static byte[] sample(String name) {
        try (InputStream in =
                new XZInputStream(new ByteArrayInputStream(ReferenceFiles.bytes("forms/" + name + ".xz")))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String base64(Object text) {
        return Base64.getEncoder().encodeToString(utf8(text));
    }

    static String envelope(Object output) {
        return envelopeOfBase64(base64(output));
    }

    static String envelopeOfBase64(String body) {
        return "{\"SectorNum\":1,\"Phase1Out\":\"" + body + "\",\"SectorSize\":2048}";
    }

    /** Puts more members, such as {@code "a":1}, at the start of an object. */
    static String with(String members, Object object) {
        return "{" + members + "," + object.toString().substring(1);
    }

    static ArrayNode array(byte[] bytes) {
        ArrayNode array = JSON.createArrayNode();
        for (byte b : bytes) {
            array.add(Byte.toUnsignedInt(b));
        }
        return array;
    }

    /** A copy of a tree with a change made to every node, children first. */
    static JsonNode rewrite(JsonNode node, UnaryOperator<JsonNode> change) {
        if (node.isArray()) {
            List<JsonNode> items =
                    node.valueStream().map(item -> rewrite(item, change)).toList();
            return change.apply(JSON.createArrayNode().addAll(items));
        }
        if (node.isObject()) {
            ObjectNode copy = JSON.createObjectNode();
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                copy.set(member.getKey(), rewrite(member.getValue(), change));
            }
            return change.apply(copy);
        }
        return change.apply(node);
    }

    static byte[] utf8(Object text) {
        return text.toString().getBytes(UTF_8);
    }

    static byte[] gzip(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(content);
        }
        return packed.toByteArray();
    }

    static byte[] xz(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new XZOutputStream(packed, new LZMA2Options(0))) {
            out.write(content);
        }
        return packed.toByteArray();
    }

    static Sector read(byte[] file) {
        return read(file, ReadOptions.none());
    }

    static Sector read(byte[] file, ReadOptions options) {
        return SectorReader.read(new ByteArrayInputStream(file), options);
    }

    static ThrowableAssertAlternative<InvalidInputException> assertRefused(String file) {
        return assertRefused(utf8(file));
    }

    static ThrowableAssertAlternative<InvalidInputException> assertRefused(byte[] file) {
        return assertRefused(file, ReadOptions.none());
    }

    static ThrowableAssertAlternative<InvalidInputException> assertRefused(byte[] file, ReadOptions options) {
        return assertThatExceptionOfType(InvalidInputException.class).isThrownBy(() -> read(file, options));
    }
}
