package io.sealgrid.proofs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.testing.Witnesses;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdateJobTest {
    private static final ObjectNode SMALL = Requests.of("snap-2KiB");

    @Test
    void partitionsOutOfOrderAreRefused() {
        ObjectNode request = Requests.of("snap-8MiB");
        List<byte[]> proofs = Requests.vanillaProofs(request);
        Collections.swap(proofs, 1, 3);
        assertThatThrownBy(() -> Requests.read(Requests.with(request, proofs)))
                .hasMessageMatching("partition 1, challenge 0: node \\d+ is opened, which lies in partition 3: .*");
    }

    @Test
    void theSectorSizeMayBeLeftOut() {
        assertThat(Requests.read(SMALL.deepCopy().put("sector_size", 0))).isEqualTo(Requests.read(SMALL));
    }

    /** The circuit computes the new leaves, and the apex holds some siblings, so the vanilla proof's copies are unused. */
    @Property(tries = 100)
    void aFlippedBitIsRefusedUnlessTheProofDoesNotDependOnIt(@ForAll @IntRange(max = 1 << 20) int place) {
        List<byte[]> proofs = Requests.vanillaProofs(SMALL);
        byte[] proof = proofs.getFirst();
        proof[place / Byte.SIZE % proof.length] ^= (byte) (1 << place % Byte.SIZE);
        Assignment accepted;
        try {
            accepted = solved(Requests.with(SMALL, proofs));
        } catch (InvalidInputException refusal) {
            assertThat(refusal).hasMessageMatching("(partition 0|challenge \\d|comm_r_|the apex).*");
            return;
        }
        assertThat(accepted).isEqualTo(Requests.read(SMALL).partitions().getFirst());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"registered_proof":5} | 5 is not the number of a registered update proof
            {"registered_proof":1,"sector_size":0} | the job has 1 vanilla_proofs, but the update of a 8MiB sector has 4
            {"comm_r_old":null} | comm_r_old has 0 bytes, not 32
            {"comm_r_new":"//////////////////////////////////////////8="} | comm_r_new is not a field element
            {"comm_d_new":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="} | states another root than comm_d_new
            {"comm_r_old":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="} | comm_r_old is not the hash of comm_c
            {"comm_r_new":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="} | comm_r_new is not the hash of comm_c
            {"vanilla_proofs":["AAAA"]} | partition 0: the job is cut short
            """)
    void aWrongRequestIsRefusedWithItsCause(String change, String cause) throws Exception {
        JsonNode request = SMALL.deepCopy().setAll((ObjectNode) Jobs.JSON.readTree(change));
        assertThatThrownBy(() -> solved(request))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause);
    }

    private static Assignment solved(JsonNode request) {
        ProofJob job = Requests.read(request);
        Witnesses.solve(job.circuit().compile(), job.partitions().getFirst());
        return job.partitions().getFirst();
    }
}
