package io.sealgrid.proofs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.PoStCircuit;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.vanilla.PoStVanilla;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.post.BadSectorsException;
import io.sealgrid.proofs.post.PoStJob;
import io.sealgrid.proofs.post.PoStProof;
import io.sealgrid.proofs.post.PoStStatement;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.UnsatisfiedException;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import io.sealgrid.proofs.testing.SharedFiles;
import io.sealgrid.proofs.testing.Witnesses;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoStJobTest {
    private static final ObjectNode FIVE = Requests.of("window-2KiB-three-partitions");
    private static final ObjectNode FIVE_V1 = Requests.of("window-2KiB-three-partitions-v1");
    private static final PoStProof FULL_SIZE = PoStProof.ofNumber(13);
    /** Within the first sibling of the first path, which only hashing can check. */
    private static final int SIBLING = 8 + 32 + 8 + 8 + 4 + 32 + 32 + 8 + 8;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aPartitionCutFromALongerJobIsTheSameWithItsIndex(int partition) {
        for (ObjectNode whole : List.of(FIVE, FIVE_V1)) {
            assertThat(Requests.read(cut(whole, partition).put("partition_index", partition))
                            .partitions())
                    .containsExactly(Requests.read(whole).partitions().get(partition));
        }
    }

    @Test
    void onlyTheChallengesOfV1DependOnThePartitionIndex() {
        assertThat(Requests.read(cut(FIVE, 1)).partitions())
                .containsExactly(Requests.read(FIVE).partitions().get(1));
        assertThatThrownBy(() -> Requests.read(cut(FIVE_V1, 1)))
                .isInstanceOf(BadSectorsException.class)
                .hasMessageContainingAll("in 2 of 2 sectors", "from partition 0 on, asks for node");
    }

    @Test
    void sectorsCountInTheOrderOfTheirNumbersAndOnce() {
        List<byte[]> shuffled = new ArrayList<>(Requests.vanillaProofs(FIVE_V1).reversed());
        shuffled.add(shuffled.get(1));
        assertThat(Requests.read(Requests.with(FIVE_V1, shuffled)).partitions())
                .isEqualTo(Requests.read(FIVE_V1).partitions());
    }

    @Test
    void twoDifferentProofsOfOneSectorAreRefused() {
        List<byte[]> proofs = Requests.vanillaProofs(FIVE);
        proofs.add(proofs.get(3).clone());
        proofs.getLast()[SIBLING] ^= 1;
        assertThat(badSectors(proofs).sectors()).containsExactly(number(proofs.get(3)));
    }

    @Test
    void badSectorsOfEverySortAreAllNamed() {
        List<byte[]> proofs = Requests.vanillaProofs(FIVE);
        List<Long> numbers = proofs.stream().map(PoStJobTest::number).toList();
        proofs.get(0)[SIBLING] ^= 1;
        proofs.set(1, Arrays.copyOf(proofs.get(1), 500));
        proofs.set(2, new byte[3]);
        proofs.get(4)[8] ^= 1;

        BadSectorsException bad = badSectors(proofs);
        assertThat(bad.sectors()).containsExactly(numbers.get(0), numbers.get(1), numbers.get(4));
        assertThat(bad)
                .hasMessageContainingAll(
                        "sectors: %d, %d, %d.".formatted(numbers.get(0), numbers.get(1), numbers.get(4)),
                        "the path of challenge 0 does not reach comm_r_last",
                        "it is cut short",
                        "comm_r is not the hash of comm_c and comm_r_last",
                        "Items [2] of vanilla_proofs");
    }

    @Test
    void aRefusedPartitionIsExplainedWithTheBadSectorsOfAllPartitions() {
        List<byte[]> proofs = Requests.vanillaProofs(FIVE);
        proofs.get(1)[SIBLING] ^= 1;
        proofs.get(4)[SIBLING] ^= 1;
        assertThat(badSectors(proofs).sectors()).containsExactly(number(proofs.get(1)), number(proofs.get(4)));

        InvalidInputException other = new InvalidInputException("something else");
        assertThat(Requests.read(FIVE).explain(other)).isSameAs(other);
    }

    @Property(tries = 100)
    void anyFlippedBitAfterItsNumberNamesThatSectorAlone(
            @ForAll @IntRange(max = 4) int sector, @ForAll @IntRange(max = 1 << 20) int place) {
        List<byte[]> proofs = Requests.vanillaProofs(FIVE);
        byte[] proof = proofs.get(sector);
        proof[Long.BYTES + place / Byte.SIZE % (proof.length - Long.BYTES)] ^= (byte) (1 << place % Byte.SIZE);
        assertThat(badSectors(proofs).sectors()).containsExactly(number(proof));
    }

    @Test
    void aWinningPoStNamesItsBadSectorAndChallenge() {
        ObjectNode request = Requests.of("winning-2KiB");
        List<byte[]> proofs = Requests.vanillaProofs(request);
        proofs.getFirst()[SIBLING + 65 * (4 + 2 * 32 + 8 + 2 * (8 + 7 * 32 + 8))] ^= 1;
        assertThat(refusal(Requests.with(request, proofs)))
                .hasMessageEndingWith("Sector %d: the path of challenge 65 does not reach comm_r_last"
                        .formatted(number(proofs.getFirst())));
    }

    @Test
    void theRealVanillaProofOfCurioOpensWhatItsRandomnessAsksFor() {
        PoStJob job = PoStReader.read(
                PoStProof.ofNumber(8),
                MinerId.DEFAULT,
                Randomness.of(new byte[32]),
                0,
                List.of(SharedFiles.bytes("public-data/window-32GiB-s1.vproof")));

        InvalidInputException none = new InvalidInputException("no bad sector");
        assertThat(job.explain(none)).isSameAs(none);
        assertThat(job).hasToString("1 sector of f01000 (StackedDrgWindow32GiBV1)");
        assertThat(job.publicInputs(0)).hasSize(25_839);
    }

    /** The randomness of the second is not known. */
    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void thePathsOfRealVanillaProofsReachTheirCommR(int sector) {
        byte[] bytes = SharedFiles.bytes("public-data/window-32GiB-s%d.vproof".formatted(sector));
        PoStVanilla.Sound vanilla =
                (PoStVanilla.Sound) PoStVanilla.read(bytes, FULL_SIZE).orElseThrow();
        List<Fr> inputs = new ArrayList<>(List.of(vanilla.commR()));
        vanilla.nodes().forEach(node -> inputs.add(Fr.of(node)));

        Witness witness = Witnesses.solve(
                PoStCircuit.oneSector(SectorSize.GIB_32, 10), new Assignment(inputs, vanilla.opening()));
        RowEvaluator.check(witness);
        assertThat(vanilla.sector()).isEqualTo(sector);
    }

    @Test
    void theInputsOfAShortPartitionAreThoseOfAnotherProject() {
        JsonNode theirs = SharedFiles.json("public-data/polka-storage-windowpost-2KiB.json");
        PoStStatement statement = new PoStStatement(
                PoStProof.ofNumber(10),
                MinerId.DEFAULT,
                new Randomness(theirs.required("randomness").asText()),
                0,
                List.of(new PoStStatement.Replica(
                        theirs.required("sector_id").asLong(),
                        Fr.fromBytes(
                                HexFormat.of()
                                        .parseHex(theirs.required("comm_r").asText()),
                                0))));
        assertThat(statement.publicInputs(0))
                .isEqualTo(theirs.required("derived_here_public_inputs_decimal")
                        .valueStream()
                        .map(number -> Fr.of(new BigInteger(number.asText())))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            window-2KiB  | {"registered_proof":15} | 15 is not the number of a registered PoSt proof
            window-2KiB  | {"registered_proof":0} | the proof_kind is Window PoSt, but the registered_proof 0 is StackedDrgWinning2KiBV1
            window-2KiB  | {"sector_size":4096} | the sector_size is 4096, but the registered_proof 10 is for 2KiB
            window-2KiB  | {"registered_proof":11,"sector_size":0} | the path of challenge 0 has 2 levels, not 6
            window-2KiB  | {"randomness":"AAAA"} | randomness has 3 bytes, not 32
            window-2KiB  | {"randomness":"//////////////////////////////////////////8="} | not a field element
            window-2KiB  | {"randomness":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="} | but the randomness asks for node
            window-2KiB  | {"partition_index":4294967296} | the partition index must be
            window-2KiB  | {"vanilla_proofs":[]} | the job has no vanilla_proofs
            window-2KiB  | {"vanilla_proofs":[""]} | Items [0] of vanilla_proofs
            window-2KiB  | {"vanilla_proofs":[7]} | /vanilla_proofs/0 must be base64
            window-2KiB  | {"vanilla_proofs":["a*"]} | /vanilla_proofs/0: "*" cannot be in base64
            window-2KiB  | {"vanillaProofs":[]} | is given twice
            window-2KiB  | {"proof_kind":"SEAL"} | /proof_kind must be POREP_SEAL_COMMIT
            window-2KiB  | {"proof_kind":null} | but no proof_kind
            window-2KiB  | {"proof_kind":4,"registered_proof":0} | a Winning PoSt has one sector
            winning-2KiB | {"partition_index":1} | a Winning PoSt has one sector in partition 0
            winning-2KiB | {"proof_kind":3,"registered_proof":10} | it has 66 paths, not 10
            """)
    void aWrongRequestIsRefusedWithItsCause(String job, String change, String cause) throws Exception {
        JsonNode request = Requests.of(job).setAll((ObjectNode) Jobs.JSON.readTree(change));
        assertThatThrownBy(() -> Requests.read(request))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void everySpellingOfProtobufsJsonIsRead() {
        ObjectNode request = Requests.of("winning-2KiB");
        ObjectNode camel = Jobs.JSON
                .createObjectNode()
                .put("requestId", "winpost-1000")
                .put("proofKind", 4)
                .put("sectorSize", "2048")
                .put("minerId", "1000");
        camel.set("vanillaProofs", request.required("vanilla_proofs"));
        camel.set("randomness", request.required("randomness"));
        assertThat(Requests.read(camel.toPrettyString()).partitions())
                .isEqualTo(Requests.read(request).partitions());
    }

    private static ObjectNode cut(ObjectNode whole, int partition) {
        List<byte[]> proofs = Requests.vanillaProofs(whole);
        return Requests.with(whole, proofs.subList(2 * partition, Math.min(2 * partition + 2, proofs.size())));
    }

    private static BadSectorsException badSectors(List<byte[]> proofs) {
        return refusal(Requests.with(FIVE, proofs));
    }

    /** Goes the way of a job: it is read, its partitions are solved, and the first refusal is explained. */
    private static BadSectorsException refusal(ObjectNode request) {
        BadSectorsException bad = catchThrowableOfType(BadSectorsException.class, () -> {
            ProofJob job = Requests.read(request);
            try {
                job.partitions()
                        .forEach(partition -> Witnesses.solve(job.circuit().compile(), partition));
            } catch (UnsatisfiedException refusal) {
                throw job.explain(refusal);
            }
        });
        assertThat(bad).isNotNull();
        return bad;
    }

    private static long number(byte[] vanillaProof) {
        return ByteBuffer.wrap(vanillaProof).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }
}
