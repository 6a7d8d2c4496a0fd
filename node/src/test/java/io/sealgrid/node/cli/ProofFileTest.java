package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import io.sealgrid.node.internal.prove.ProofFile;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.snarkpack.AggregateFormat;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the patterns, HEX and B64 stand for a proof, and a tilde for a line break. */
class ProofFileTest {
    private static final byte[] PROOF = HexFormat.of()
            .parseHex(ReferenceFiles.jobAnswers("sealed-2KiB").getFirst().proof());
    private static final byte[] LIKE_AN_AGGREGATE = Arrays.copyOf(
            Bytes.concat(Collections.nCopies(50, PROOF).toArray(byte[][]::new)), AggregateFormat.bytes(4));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HEX",
                "0xHEX~",
                "WRAPPED_H~",
                "B64~",
                "WRAPPED_B~",
                "\"B64\"",
                "proof: HEX~",
                "p: B64~",
                "proof=HEX",
                "proof: WRAPPED_H",
                "Commit2: 13.829147792s (148 B/s)~proof: HEX~",
                "Vanilla 14.192625ms (140.9 KiB/s)~Proof 387.819333ms (5.156 KiB/s)~B64~",
                "ProveReplicaUpdate2 7.339033459s (279 B/s)~p: B64~",
                "HEX  jobs/c1 of today.json~",
                "HEX  1042~",
                "HEX  /jobs/扇区/B64~",
                "{\"PoStProof\": 13, \"ProofBytes\": \"B64\"}"
            })
    void aProofIsFoundAsToolsPrintIt(String pattern) {
        for (byte[] proof : List.of(PROOF, Bytes.concat(PROOF, PROOF, PROOF), LIKE_AN_AGGREGATE)) {
            String text = filled(pattern, proof);
            assertThat(List.of(
                            text.getBytes(UTF_8),
                            ("\ufeff" + text).getBytes(UTF_8),
                            ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_16LE)))
                    .allSatisfy(
                            file -> assertThat(ProofFile.parse(file, "file")).isEqualTo(proof));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                   | file is empty
            proof:~              | file is empty
            sealgrid: no node    | file holds no proof
            p: pvC0JBrEyUqtII... | it begins with "p: pvC0JBrEyUqtII..."
            HEX0                 | file has an odd number of hex digits
            HEXgg                | file has "g" after 384 hex digits
            p: B64*              | file is neither hex nor base64: "*" cannot be in base64
            B64A                 | ends in the middle of a byte
            deadbeef             | file holds no whole proof: it decodes to 4 bytes
            proof: HEXabcd       | it decodes to 194 bytes
            {"job": ["AAAAB64"]} | it decodes to 195 bytes
            HEX  a.json~00HEX  b | file holds 2 proofs
            """)
    void otherTextIsBadInputWithItsCause(String pattern, String cause) {
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> ProofFile.parse(filled(pattern, PROOF).getBytes(UTF_8), "file"))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, 错误：没有节点应答", "UTF-16, Ошибка", "GBK, 错误", "ISO-8859-1, aucun nœud ne répond"})
    void soIsTextInAnyLanguage(Charset charset, String text) {
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> ProofFile.parse(("error: " + text).getBytes(charset), "file"))
                .withMessageContaining("holds no proof");
    }

    /** A damaged proof or an aggregate may begin with any byte. */
    @Property
    void rawBytesStayAsTheyAre(@ForAll Random random) {
        byte[] raw = new byte[PROOF.length];
        random.nextBytes(raw);
        raw[1] = random.nextBoolean() ? 0 : raw[1];
        assertThat(ProofFile.parse(raw, "file")).isEqualTo(raw);
    }

    private static String filled(String pattern, byte[] proof) {
        String hex = HexFormat.of().formatHex(proof);
        String base64 = Base64.getEncoder().encodeToString(proof);
        return pattern.replace("~", "\n")
                .replace("HEX", hex)
                .replace("B64", base64)
                .replace("WRAPPED_H", String.join("\n", Splitter.fixedLength(60).split(hex)))
                .replace("WRAPPED_B", String.join("\n", Splitter.fixedLength(76).split(base64)));
    }
}
