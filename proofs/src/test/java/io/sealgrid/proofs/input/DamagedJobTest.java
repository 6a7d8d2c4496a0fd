package io.sealgrid.proofs.input;

import static io.sealgrid.proofs.input.Jobs.JSON;
import static io.sealgrid.proofs.input.Jobs.assertRefused;
import static io.sealgrid.proofs.input.Jobs.envelope;
import static io.sealgrid.proofs.input.Jobs.utf8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.Witnesses;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One value of a good job is changed. In the pointers, @ is challenge 1 and % its columns. */
class DamagedJobTest {
    private static final String PARTITIONS = "/vanilla_proofs/StackedDrg2KiBV1";
    private static final ObjectNode OUTPUT = Jobs.output("sealed-2KiB");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /replica_id/0                                  | wrong miner or sector: the replica id is not that of sector 1 of miner f01000
            /ticket/0                                      | the job's ticket, comm_d or replica_id is damaged
            /comm_d/0                                      | the job's ticket, comm_d or replica_id is damaged
            /seed/0                                        | is opened, but the job's seed challenges node
            @/comm_d_proofs/data/Single/root/0             | partition 0, challenge 1: its path states another comm_d than the job
            @/comm_r_last_proof/data/Single/root/0         | challenge 1: its path states another comm_r_last than partition 0, challenge 0
            %/exp_parents/2/inclusion_proof/data/Single/root/0 | challenge 1: the paths of expander parent 2 and the challenged column state different values of comm_c
            @/comm_d_proofs/data/Single/leaf/0             | challenge 1: the replica's leaf is not the data's leaf plus the last label
            %/c_x/column/rows/1/0                          | challenge 1: the replica's leaf is not the data's leaf plus the last label
            @/comm_d_proofs/data/Single/path/path/3/index  | challenge 1: the path of the data leads to node
            @/comm_r_last_proof/data/Single/path/path/0/index | challenge 1: the path of the replica leads to node
            %/drg_parents/4/column/index                   | challenge 1: the path of DRG parent 4 leads to node
            """)
    void theReaderNamesAFlippedBit(String pointer, String message) {
        assertRefused(envelope(flipped(pointer))).withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /comm_r/0                                                          | comm_r is not the hash of comm_c and comm_r_last
            @/comm_d_proofs/data/Single/path/path/2/hashes/0/0                 | challenge 1: the path of the data does not reach comm_d
            @/comm_r_last_proof/data/Single/path/path/1/hashes/6/0             | challenge 1: the path of the encoded node does not reach comm_r_last
            %/c_x/inclusion_proof/data/Single/path/path/0/hashes/0/0           | challenge 1: the path of the challenged column does not reach comm_c
            %/exp_parents/2/inclusion_proof/data/Single/path/path/1/hashes/3/0 | challenge 1: the path of expander parent 2 does not reach comm_c
            %/drg_parents/5/column/rows/0/0                                    | challenge 1: the path of DRG parent 5 does not reach comm_c
            """)
    void theSolverNamesAFlippedBitThatOnlyHashingShows(String pointer, String message) {
        Sector sector = Jobs.read(utf8(envelope(flipped(pointer))));

        assertThatExceptionOfType(InvalidInputException.class)
                .isThrownBy(() -> Witnesses.solve(
                        sector.circuit().compile(), sector.partitions().getFirst()))
                .withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /seed                                           | the job has no seed
            /registered_proof                               | the job has no registered_proof
            /vanilla_proofs                                 | this is not the output of Commit Phase 1
            /vanilla_proofs/StackedDrg2KiBV1/0              | the job has 0 partitions, but StackedDrg2KiBV1_1 has 1
            @                                               | partition 0 has 1 challenges, not 2
            @/comm_r_last_proof                             | /0/1 has no comm_r_last_proof
            @/comm_d_proofs/data/Single                     | /comm_d_proofs/data has no Single, Sub or Top
            %/drg_parents/5                                 | challenge 1: the challenge has 5 DRG parents, not 6
            %/exp_parents/0                                 | challenge 1: the challenge has 7 expander parents, not 8
            %/exp_parents/7/column/rows/0                   | challenge 1: expander parent 7 has 1 labels, not 2
            %/c_x/column/rows/0                             | challenge 1: the challenged column has 1 labels, not 2
            @/comm_d_proofs/data/Single/path/path/5         | challenge 1: the path of the data has 5 levels, not 6
            @/comm_r_last_proof/data/Single/path/path/1/hashes/0 | challenge 1: level 1 of the path of the replica has 6 siblings
            %/c_x/column/rows/0/31                          | /c_x/column/rows/0 must have 32 bytes or 4 limbs, not 31 numbers
            """)
    void theReaderNamesWhatIsMissing(String pointer, String message) {
        assertRefused(envelope(changed(pointer, null))).withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /comm_r/31                  | 255                  | /comm_r is not a field element
            %/drg_parents/0/column/rows/1/31 | 116             | /drg_parents/0/column/rows/1 is not a field element
            /seed/3                     | 256                  | /seed has a byte above 255
            /seed/3                     | -1                   | /seed/3 must be a whole number without sign or exponent, not "-1"
            /seed/3                     | null                 | /seed/3 must be a whole number
            /seed                       | [1.8e19,0,0,0]       | /seed/0 must be a whole number
            /seed                       | [18446744073709551616,0,0,0] | /seed/0 must be below 2^64
            /seed                       | "00"                 | /seed must be a list
            /registered_proof           | "StackedDrg1KiBV1"   | "StackedDrg1KiBV1" is not a registered seal proof
            /registered_proof           | "StackedDrg8MiBV1_1" | the sector size is 2048 by the file's SectorSize, but 8388608 by its registered_proof
            /registered_proof           | "StackedDrg2KiBV1"   | the replica id is not that of
            @                           | []                   | /0/1 must be an object
            @/comm_r_last_proof/data/Single/path/path/1/index | 8 | level 1 of the path of the replica has 7 siblings and index 8, in a tree of arity 8
            @/comm_r_last_proof/data/Single/path/path/1/index | 18446744073709551615 | and index 18446744073709551615
            """)
    void theReaderNamesAWrongValue(String pointer, String value, String message) throws IOException {
        assertRefused(envelope(changed(pointer, JSON.readTree(value)))).withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @               | /vanilla_proofs/StackedDrg2KiBV1/0/0 | partition 0, challenge 1: node
            %/exp_parents/3 | %/exp_parents/4                      | partition 0, challenge 1: expander parent 3 is node
            %/drg_parents/0 | %/c_x                                | partition 0, challenge 1: DRG parent 0 is node
            """)
    void theReaderNamesAGoodOpeningOfTheWrongNode(String pointer, String replacement, String message) {
        assertRefused(envelope(changed(pointer, OUTPUT.at(expand(replacement)))))
                .withMessageStartingWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12 | 11 | partition 12, challenge 0: node
            3  | 4  | but the job's comm_r challenges node
            """)
    void theReaderNamesAPartitionInTheWrongPlace(int place, int other, String message) {
        ObjectNode output = Jobs.output("sealed-2KiB-ni");
        ArrayNode partitions = output.withArray(PARTITIONS);
        partitions.set(place, partitions.get(other));

        assertRefused(envelope(output)).withMessageContaining(message);
    }

    private static JsonNode flipped(String pointer) {
        return changed(
                pointer, IntNode.valueOf(OUTPUT.requiredAt(expand(pointer)).asInt() ^ 1));
    }

    /** No value removes the one that is there. */
    private static JsonNode changed(String pointer, @Nullable JsonNode value) {
        JsonNode copy = OUTPUT.deepCopy();
        JsonPointer place = expand(pointer);
        JsonPointer last = place.last();
        switch (copy.requiredAt(place.head())) {
            case ArrayNode list when value == null -> list.remove(last.getMatchingIndex());
            case ArrayNode list -> list.set(last.getMatchingIndex(), value);
            case ObjectNode object when value == null -> object.remove(last.getMatchingProperty());
            case ObjectNode object -> object.set(last.getMatchingProperty(), value);
            default -> throw new IllegalArgumentException(pointer);
        }
        return copy;
    }

    private static JsonPointer expand(String pointer) {
        return JsonPointer.compile(
                pointer.replace("%", "@/replica_column_proofs").replace("@", PARTITIONS + "/0/1"));
    }
}
