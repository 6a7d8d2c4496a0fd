package io.sealgrid.proofs.input;

import static io.sealgrid.proofs.input.Jobs.assertRefused;
import static io.sealgrid.proofs.input.Jobs.envelope;
import static io.sealgrid.proofs.input.Jobs.utf8;
import static io.sealgrid.proofs.input.Jobs.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.codec.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static final String ENVELOPE = envelope(Jobs.output("sealed-2KiB"));

    @Test
    void aHugeFileIsRefusedUnread(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("sealed-sector");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(Limits.BYTES + 1);
        }
        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> SectorReader.read(file))
                .withMessageContaining("larger than the limit of 2 GiB");
    }

    @Test
    void aSmallFileThatDecompressesWithoutEndIsRefused() {
        assertRefused(bomb("{\"padding\":\"", "a")).withMessageContaining("larger than the limit of 2 GiB");
    }

    @Test
    void endlessTokensAreRefusedBeforeThat() {
        assertRefused(bomb("{\"padding\":[", "[],")).withMessageContaining("past a limit: Token count");
    }

    @Test
    void anXzDictionaryThatWouldFillTheHeapIsRefused() throws IOException {
        // The block header: 12 bytes from byte 12, with the dictionary's size in its fifth and a CRC-32 at its end.
        byte[] file = Jobs.xz(utf8(ENVELOPE));
        int oneGibibyte = 36;
        file[16] = (byte) oneGibibyte;
        System.arraycopy(Hashing.crc32().hashBytes(file, 12, 8).asBytes(), 0, file, 20, 4);
        assertRefused(file).withMessageContaining("of memory would be needed");
    }

    @Test
    void nestingStopsAtItsLimit() {
        assertThat(Jobs.read(utf8(nested(Limits.JSON_DEPTH - 1))).partitions()).hasSize(1);
        assertRefused(nested(Limits.JSON_DEPTH)).withMessageContaining("past a limit: Document nesting depth");
        assertRefused("{\"task\":".repeat(100_000)).withMessageContaining("past a limit: Document nesting depth");
    }

    @Test
    void textThatWouldBeKeptIsLimitedAndOtherTextIsNot() {
        String huge = "1".repeat(1_000_000);
        assertRefused(with("\"Miner\":\"" + huge + "\"", ENVELOPE)).withMessageContaining("past a limit");
        assertRefused(with("\"a\":" + huge, ENVELOPE)).withMessageContaining("past a limit");
        assertRefused(with("\"" + huge + "\":1", ENVELOPE)).withMessageContaining("past a limit");
        assertThat(Jobs.read(utf8(with("\"a\":\"" + huge + "\"", ENVELOPE))).partitions())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s",
                "\"unknown\":{%s,\"a\":0,\"b\":0,\"c\":0}",
                "\"unknown\":[{\"a\":{%s,\"a\":0,\"b\":0,\"c\":0}}]"
            })
    void keysInOneObjectAreLimitedWhereverItIs(String place) {
        int others = 3;
        assertThat(Jobs.read(utf8(with(place.replace("%s", keys(Limits.KEYS_IN_AN_OBJECT - others)), ENVELOPE)))
                        .partitions())
                .hasSize(1);
        assertRefused(with(place.replace("%s", keys(Limits.KEYS_IN_AN_OBJECT - others + 1)), ENVELOPE))
                .withMessageContaining("past the limit of 1000 keys");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                          | 126 | the job has 126 partitions, but StackedDrg2KiBV1_1 has 1
            ''                                          | 127 | the job has more than 126 partitions
            /0                                          | 3   | challenge 2: a partition of a 2KiB sector has only 2 challenges
            /0/0/replica_column_proofs/drg_parents      | 41  | /drg_parents/40 is past the end of any list in a challenge
            /0/0/comm_d_proofs/data/Single/root         | 33  | /root/32 is past the end of 32 bytes
            """)
    void listsStopAtTheirLimits(String pointer, int length, String message) {
        ObjectNode output = Jobs.output("sealed-2KiB");
        ArrayNode list = output.withArray("/vanilla_proofs/StackedDrg2KiBV1" + pointer);
        while (list.size() < length) {
            list.add(list.get(0));
        }
        assertRefused(envelope(output)).withMessageContaining(message);
    }

    @Test
    void aLengthInBincodeReservesNothing() throws IOException {
        // Three tags, two list lengths, and the first path's tag, root and leaf come before its number of levels.
        byte[] file = BincodeWriter.of("sealed-2KiB");
        Arrays.fill(file, 96, 104, (byte) 0xff);
        assertRefused(file).withMessageEndingWith("byte 96 of the bincode begins a list of 18446744073709551615 items");
    }

    private static String keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "\"k" + i + "\":0").collect(joining(","));
    }

    private static String nested(int depth) {
        return with("\"a\":" + "[".repeat(depth) + "]".repeat(depth), ENVELOPE);
    }

    /** zstd frames that hold a start, and then more than the limit of a repeated text. */
    private static byte[] bomb(String start, String repeated) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(Zstd.compress(utf8(start)));
        int repeats = 1 << 20;
        byte[] frame = Zstd.compress(utf8(repeated.repeat(repeats)));
        for (long size = 0; size <= Limits.BYTES; size += (long) repeats * repeated.length()) {
            file.writeBytes(frame);
        }
        return file.toByteArray();
    }
}
