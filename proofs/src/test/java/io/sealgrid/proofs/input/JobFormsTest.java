package io.sealgrid.proofs.input;

import static io.sealgrid.proofs.input.Jobs.JSON;
import static io.sealgrid.proofs.input.Jobs.base64;
import static io.sealgrid.proofs.input.Jobs.envelope;
import static io.sealgrid.proofs.input.Jobs.envelopeOfBase64;
import static io.sealgrid.proofs.input.Jobs.rewrite;
import static io.sealgrid.proofs.input.Jobs.utf8;
import static io.sealgrid.proofs.input.Jobs.with;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.luben.zstd.Zstd;
import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One sector, written in every way that users bring it. */
class JobFormsTest {
    private static final String JOB = "sealed-2KiB";
    private static final byte[] FILE = ReferenceFiles.job(JOB);
    private static final ObjectNode OUTPUT = Jobs.output(JOB);
    private static final Sector SECTOR = Jobs.read(FILE);
    private static final String MARK = "\ufeff";

    static Stream<Named<byte[]>> forms() throws IOException {
        return Stream.of(wrappers(), spellings(), encodings()).flatMap(List::stream);
    }

    private static List<Named<byte[]>> wrappers() throws IOException {
        String damocles = "{\"c1out\":%s,\"prover_id\":%s,\"sector_id\":1,\"miner_id\":1000}"
                .formatted(OUTPUT, Jobs.array(MinerId.DEFAULT.proverId()));
        return List.of(
                text("envelope with a miner", with("\"Miner\":\"f01000\"", envelope(OUTPUT))),
                text("damocles", damocles),
                text("damocles' request line", "{\"id\":7,\"task\":" + damocles + "}\n"),
                text(
                        "Lotus",
                        "{\"Sector\":{\"Miner\":1000,\"Number\":1},\"ProofType\":5,\"Commit1Out\":\"" + base64(OUTPUT)
                                + "\"}"),
                named("bincode", BincodeWriter.of(JOB)));
    }

    private static List<Named<byte[]>> spellings() throws IOException {
        // A question mark at each offset puts slashes into the base64, and a tilde plus signs.
        String body = base64(with("\"x\":\"???~~~\"", OUTPUT) + " ".repeat(3));
        List<String> lines = Splitter.fixedLength(70).splitToList(body);
        String pretty = JSON.readTree(envelope(OUTPUT.toPrettyString())).toPrettyString();
        return List.of(
                text("four limbs", envelope(rewrite(OUTPUT, JobFormsTest::toLimbs))),
                text(
                        "four limbs in quotes",
                        envelope(rewrite(rewrite(OUTPUT, JobFormsTest::toLimbs), JobFormsTest::quote))),
                text(
                        "keys reversed",
                        rewrite(
                                JSON.readTree(envelope(rewrite(OUTPUT, JobFormsTest::reverse))),
                                JobFormsTest::reverse)),
                text(
                        "unknown keys",
                        with("\"note\":\"a \\\" b\",\"task\":[1]", envelope(rewrite(OUTPUT, JobFormsTest::addKeys)))),
                text(
                        "nulls",
                        with(
                                "\"Miner\":null",
                                envelope(OUTPUT.toString().replace("{\"Single\"", "{\"Sub\":null,\"Single\"")))),
                text(
                        "keys in another case",
                        envelope(OUTPUT).replace("SectorNum", "sectorNum").replace("Phase1Out", "phase1out")),
                text("pretty with CRLF", "\r\n" + pretty.replace("\n", "\r\n") + "\r\n"),
                text(
                        "numbers in quotes",
                        rewrite(JSON.readTree(envelope(rewrite(OUTPUT, JobFormsTest::quote))), JobFormsTest::quote)),
                text("numbers with a fraction of zero", envelope(OUTPUT).replace(":2048", ":2048.0")),
                text("base64 wrapped with escapes", envelopeOfBase64(String.join("\\r\\n", lines))),
                text("base64 wrapped by an editor", envelopeOfBase64(String.join("\n  ", lines))),
                text("base64 unpadded by one", envelopeOfBase64(unpadded(2))),
                text("base64 unpadded by two", envelopeOfBase64(unpadded(1))),
                text("base64 URL-safe", envelopeOfBase64(body.replace('+', '-').replace('/', '_'))),
                text(
                        "base64 with escaped signs",
                        envelopeOfBase64(body.replace("/", "\\/").replace("+", "\\u002B"))));
    }

    private static List<Named<byte[]>> encodings() throws IOException {
        String text = with("\"note\":\"扇区\"", envelope(OUTPUT));
        byte[] head = Arrays.copyOf(FILE, 1000);
        byte[] tail = Arrays.copyOfRange(FILE, 1000, FILE.length);
        byte[] skippableFrame = {0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0};
        return List.of(
                text("byte-order mark", MARK + text),
                text("byte-order mark inside the base64", envelope(MARK + OUTPUT)),
                named("UTF-16LE", (MARK + text).getBytes(UTF_16LE)),
                named("UTF-16BE", (MARK + text).getBytes(UTF_16BE)),
                named("UTF-16LE without a mark", text.getBytes(UTF_16LE)),
                named("UTF-16BE without a mark", text.getBytes(UTF_16BE)),
                named("gzip", Jobs.gzip(FILE)),
                named("gzip in two members", Bytes.concat(Jobs.gzip(head), Jobs.gzip(tail))),
                named("gzip of UTF-16", Jobs.gzip((MARK + text).getBytes(UTF_16LE))),
                named("xz", ReferenceFiles.bytes("jobs/" + JOB + ".json.xz")),
                named("zstd", Zstd.compress(FILE)),
                named("pzstd", Bytes.concat(skippableFrame, Zstd.compress(head), Zstd.compress(tail))),
                named("zstd of bincode", Zstd.compress(BincodeWriter.of(JOB))));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void everyFormGivesTheSameSector(byte[] file) {
        assertSame(Jobs.read(file), SECTOR);
    }

    @ParameterizedTest
    @MethodSource("forms")
    void soItDoesWhenBytesTrickleIn(byte[] file) {
        InputStream pipe = new ByteArrayInputStream(file) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + pos % 7));
            }

            @Override
            public synchronized int available() {
                return 0;
            }

            @Override
            public void close() {
                throw new AssertionError("the caller's stream was closed");
            }
        };
        assertSame(SectorReader.read(pipe), SECTOR);
    }

    @Test
    void aBareOutputTakesItsSectorFromTheCaller() {
        assertSame(Jobs.read(utf8(OUTPUT), ReadOptions.none().withSector(1)), SECTOR);
    }

    @Test
    void optionsMayRepeatWhatTheFileSays() {
        byte[] file = utf8(with("\"Miner\":\"t01000\"", envelope(OUTPUT)));
        assertSame(Jobs.read(file, ReadOptions.none().withSector(1).withMiner(new MinerId(1000))), SECTOR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sealed-2KiB-ni", "porep-512MiB", "porep-32GiB", "porep-64GiB"})
    void bincodeHoldsEveryShapeOfTree(String job) throws IOException {
        assertSame(Jobs.read(BincodeWriter.of(job)), Jobs.read(ReferenceFiles.job(job)));
    }

    private static void assertSame(Sector actual, Sector expected) {
        assertThat(actual.statement()).isEqualTo(expected.statement());
        assertThat(List.copyOf(actual.partitions())).isEqualTo(List.copyOf(expected.partitions()));
    }

    private static Named<byte[]> text(String name, Object content) {
        return named(name, utf8(content));
    }

    private static String unpadded(int bytesInLastGroup) {
        String text = OUTPUT.toString();
        return base64(text + " ".repeat(Math.floorMod(bytesInLastGroup - text.length(), 3)))
                .replace("=", "");
    }

    private static JsonNode toLimbs(JsonNode node) {
        if (!node.isArray() || node.size() != 32 || !node.get(0).isNumber()) {
            return node;
        }
        ArrayNode limbs = JSON.createArrayNode();
        for (int limb = 0; limb < 4; limb++) {
            BigInteger value = BigInteger.ZERO;
            for (int i = 7; i >= 0; i--) {
                value = value.shiftLeft(8).add(node.get(8 * limb + i).bigIntegerValue());
            }
            limbs.add(value);
        }
        return limbs;
    }

    private static JsonNode quote(JsonNode node) {
        return node.isNumber() ? TextNode.valueOf(node.asText()) : node;
    }

    private static JsonNode reverse(JsonNode node) {
        if (!node.isObject()) {
            return node;
        }
        ObjectNode reversed = JSON.createObjectNode();
        List.copyOf(node.properties()).reversed().forEach(member -> reversed.set(member.getKey(), member.getValue()));
        return reversed;
    }

    private static JsonNode addKeys(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.putObject("extra")
                    .put("root", "not this one")
                    .putArray("path")
                    .add(1.5);
        }
        return node;
    }
}
