package io.sealgrid.proofs.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.BadPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.input.BatchReader;
import io.sealgrid.proofs.internal.pairing.Gt;
import io.sealgrid.proofs.params.OfficialFiles;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AggregatorTest {
    /** Too big to keep. {@code -Dbatches=DIR} names a folder that has it as {@code NAME.json}. */
    private static final String LARGE = "porep-32GiB-819";

    private static final Randomness OTHER = new Randomness("07".repeat(32));
    private static final SealBatch FOUR = ReferenceFiles.batch("porep-2KiB-4");

    @TempDir
    static Path params;

    private static Aggregator aggregator;
    private static byte[] ofFour;

    @BeforeAll
    static void writeParameters() {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        ReferenceFiles.writeVerifyingKey("porep-32GiB", params);
        new ParameterFolder(params, true).writeTestAggregationFile("test", 256, Progress.NONE);
        aggregator = new Aggregator(params, true);
        ofFour = aggregator.aggregate(FOUR);
    }

    static Stream<Named<JsonNode>> answers() {
        return ReferenceFiles.json("answers/aggregates.json")
                .valueStream()
                .filter(answer -> !answer.required("batch").asText().startsWith("snap"))
                .map(answer -> Named.of(answer.required("batch") + " v" + answer.required("version"), answer));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void theAggregateIsFilecoinsByteForByte(JsonNode answer) {
        String name = answer.required("batch").asText();
        SealBatch batch = (name.equals(LARGE) ? large(name) : ReferenceFiles.batch(name))
                .withVersion(answer.required("version").asInt() == 1 ? AggregateVersion.V1 : AggregateVersion.V2);

        assertThat(Hashing.sha256().hashBytes(aggregator.aggregate(batch)))
                .hasToString(answer.required("sha256").asText());
    }

    @Test
    void anAggregateProvesOnlyItsOwnStatements() {
        List<SealStatement> sectors = FOUR.sectors();

        assertThat(aggregator.verify(SealBatch.of(sectors), ofFour)).isTrue();
        assertThat(Map.of(
                        "seed", withLast(s -> changed(s, s.miner(), s.sector(), s.ticket(), OTHER)),
                        "ticket", withLast(s -> changed(s, s.miner(), s.sector(), OTHER, s.seed())),
                        "number", withLast(s -> changed(s, s.miner(), 99, s.ticket(), s.seed())),
                        "miner",
                                SealBatch.of(sectors.stream()
                                        .map(s -> changed(s, new MinerId(1001), s.sector(), s.ticket(), s.seed()))
                                        .toList()),
                        "order", SealBatch.of(sectors.reversed()),
                        "version", FOUR.withVersion(AggregateVersion.V1),
                        "dropped, at the same size", SealBatch.of(sectors.subList(0, 3)),
                        "dropped", SealBatch.of(sectors.subList(0, 2))))
                .allSatisfy((wrong, batch) ->
                        assertThat(aggregator.verify(batch, ofFour)).as(wrong).isFalse());
    }

    @Test
    void aFlippedBitIsRejected() {
        Random random = new Random(1);
        for (int from = 0; from < ofFour.length; from += 150) {
            byte[] flipped = ofFour.clone();
            int at = random.nextInt(from, Math.min(from + 150, ofFour.length));
            flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            assertThat(aggregator.verify(FOUR, flipped)).as("byte %d", at).isFalse();
        }
        assertThat(aggregator.verify(FOUR, Arrays.copyOf(ofFour, ofFour.length + 1)))
                .isFalse();
    }

    /**
     * A flipped bit seldom gets past the parser. An inverse does, and version 1 hashes so little that then one equation
     * alone fails: for the first round's terms, the last A, B and C, and each opening.
     */
    @Test
    void everyPartIsChecked() {
        SealBatch two = ReferenceFiles.batch("porep-2KiB-2").withVersion(AggregateVersion.V1);
        byte[] aggregate = aggregator.aggregate(two);
        int at = 0;
        for (char part : ("TTTTT1n" + "TTTTTTTTTT11" + "121" + "2211" + "2211").toCharArray()) {
            int size =
                    Map.of('T', Gt.COMPRESSED_BYTES, '1', 48, '2', 96, 'n', 4).getOrDefault(part, 0);
            byte[] old = Arrays.copyOfRange(aggregate, at, at + size);
            byte[] inverse = switch (part) {
                case 'T' -> Gt.decompress(old).inverse().compress();
                case 'n' -> new byte[] {4, 0, 0, 0};
                default ->
                    (part == '1' ? Group.G1 : Group.G2).decompress(old).negate().compress();
            };
            byte[] changed = aggregate.clone();
            System.arraycopy(inverse, 0, changed, at, size);
            assertThat(aggregator.verify(two, changed)).as("byte %d", at).isFalse();
            at += size;
        }
        assertThat(at).isEqualTo(aggregate.length);
    }

    @Test
    void everyBadSectorIsNamedBeforeAnyFolding() {
        SealBatch five = ReferenceFiles.batch("porep-2KiB-5");
        List<byte[]> proofs = new ArrayList<>(five.proofs());
        Proof first = Proof.fromBytes(proofs.get(0));
        Proof last = Proof.fromBytes(proofs.get(4));
        // Errors that would cancel in a sum without weights.
        Point error = Group.G1.generator();
        proofs.set(0, new Proof(first.a(), first.b(), first.c().plus(error)).toBytes());
        proofs.set(4, new Proof(last.a(), last.b(), last.c().plus(error.negate())).toBytes());
        proofs.set(1, new byte[7]);
        proofs.set(3, new Proof(last.a(), BadPoints.outsideSubgroup(Group.G2), last.c()).toBytes());
        List<String> stages = new ArrayList<>();

        assertThatThrownBy(() -> aggregator.aggregate(five.withProofs(proofs), (stage, _, _) -> stages.add(stage)))
                .isInstanceOfSatisfying(
                        BadProofsException.class,
                        bad -> assertThat(bad.sectors()).containsExactly(1L, 2L, 4L, 5L))
                .hasMessage("bad proofs in 4 of 5 sectors. Sectors 1, 5: the proof does not verify. Sector 2: the proof"
                        + " has 7 bytes, not 192. Sector 4: B of the proof: the point is outside the subgroup");
        assertThat(stages).containsOnly("checking the proofs");
    }

    /** Each of these sectors is a group of its own for the check. */
    @Test
    void oneBadPartitionIsFoundInAnyGroupOfSectors() {
        SealBatch two = ReferenceFiles.batch("ni-32GiB-2");
        byte[] last = two.proofs().getLast().clone();
        System.arraycopy(last, 0, last, last.length - Proof.BYTES, Proof.BYTES);

        assertThatThrownBy(() ->
                        aggregator.aggregate(two.withProofs(List.of(two.proofs().getFirst(), last))))
                .hasMessage("bad proofs in 1 of 2 sectors. Sector 2: the proof does not verify");
    }

    @Test
    void anAggregateCannotBeBatchedAgain() {
        SealBatch one = ReferenceFiles.batch("sealed-2KiB-ni");

        assertThatThrownBy(() -> aggregator.aggregate(one.withProofs(List.of(aggregator.aggregate(one)))))
                .hasMessageContaining("an aggregate already");
    }

    @Test
    void aBatchThatTheChainWouldNotTakeIsRefused() {
        SealStatement ni = ReferenceFiles.batch("ni-2KiB-3").sectors().getFirst();

        assertThatThrownBy(() -> withLast(s -> changed(s, new MinerId(7), 4, s.ticket(), s.seed())))
                .hasMessage("the batch mixes miners: sector 1 is of f01000, but sector 4 of f07");
        assertThatThrownBy(() -> withLast(s -> new SealStatement(
                        SealProof.ofNumber(10), s.miner(), 4, s.commR(), s.commD(), s.ticket(), s.seed())))
                .hasMessageContainingAll("mixes seal proofs", "Synthetic");
        assertThatThrownBy(() -> withLast(_ -> FOUR.sectors().getFirst())).hasMessageContaining("sector 1 twice");
        assertThatThrownBy(() -> SealBatch.of(List.of())).hasMessageContaining("no sectors");
        assertThat(copies(FOUR.sectors().getFirst(), 819).sectors()).hasSize(819);
        assertThatThrownBy(() -> copies(FOUR.sectors().getFirst(), 820)).hasMessageContaining("at most 819");
        assertThat(copies(ni, 65).sectors()).hasSize(65);
        assertThatThrownBy(() -> copies(ni, 66)).hasMessageContaining("at most 65");
    }

    @Test
    void everyStageEndsAtItsTotal() {
        Map<String, Long> left = new HashMap<>();

        aggregator.aggregate(FOUR, (stage, done, total) -> left.put(stage, total - done));

        assertThat(left).isEqualTo(Map.of("checking the proofs", 0L, "aggregating", 0L));
    }

    @Test
    void aFaultOfTheSrsFileIsNamedIfTheBatchNeedsThatPart(@TempDir Path folder) throws IOException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        Path file = ReferenceFiles.writeAggregationFile(folder);
        byte[] content = Files.readAllBytes(file);
        SealBatch five = ReferenceFiles.batch("porep-2KiB-5");
        // Four proofs take the powers 0 to 7, and five the powers 0 to 15.
        int ninth = Integer.BYTES + 8 * 48;

        content[ninth] ^= 0x20; // the sign: still a point
        Files.write(file, content);
        assertThat(new Aggregator(folder, true).aggregate(FOUR)).isEqualTo(ofFour);
        assertThatThrownBy(() -> new Aggregator(folder, true).aggregate(five))
                .hasMessageContainingAll(OfficialFiles.AGGREGATION.name(), "does not verify");

        content[ninth] = 0;
        Files.write(file, content);
        assertThatThrownBy(() -> new Aggregator(folder, true).aggregate(five))
                .hasMessageContaining("point 8 of list 1 is damaged");
        assertThatThrownBy(() -> new Aggregator(folder, true)
                        .prepare(copies(five.sectors().getFirst(), 129)))
                .hasMessageContaining("serves up to 128 partition proofs, not 129");
        assertThatThrownBy(() -> new Aggregator(folder).prepare(FOUR))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("not the official");
    }

    /** Also enlarges the {@code .srs} file, which changes no aggregate. */
    private static SealBatch large(String name) {
        Path file = Path.of(System.getProperty("batches", ""), name + ".json");
        assumeTrue(Files.exists(file), name + ".json is not in a folder -Dbatches=DIR");
        SealBatch batch = BatchReader.read(file);
        new ParameterFolder(params, true).writeTestAggregationFile("test", batch.partitions(), Progress.NONE);
        return batch;
    }

    private static SealBatch withLast(UnaryOperator<SealStatement> change) {
        List<SealStatement> sectors = new ArrayList<>(FOUR.sectors());
        sectors.add(change.apply(sectors.removeLast()));
        return SealBatch.of(sectors);
    }

    private static SealBatch copies(SealStatement s, int count) {
        return SealBatch.of(LongStream.range(0, count)
                .mapToObj(number -> changed(s, s.miner(), number, s.ticket(), s.seed()))
                .toList());
    }

    private static SealStatement changed(
            SealStatement s, MinerId miner, long number, Randomness ticket, Randomness seed) {
        return new SealStatement(s.proof(), miner, number, s.commR(), s.commD(), ticket, seed);
    }
}
