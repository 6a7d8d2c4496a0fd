package io.sealgrid.proofs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.testing.ReferenceFiles;
import org.junit.jupiter.api.Test;

/** A sealed sector inside a request, as Curio sends it. */
class SealRequestTest {
    private final ObjectNode request = Jobs.JSON
            .createObjectNode()
            .put("proof_kind", "POREP_SEAL_COMMIT")
            .put("registered_proof", 5)
            .put("miner_id", 1000)
            .put("sector_number", 1)
            .put("vanilla_proof", ReferenceFiles.job("sealed-2KiB"));

    @Test
    void isTheSectorOfItsVanillaProof() {
        assertThat(Requests.read(request)).isEqualTo(Jobs.read(ReferenceFiles.job("sealed-2KiB")));
    }

    @Test
    void mayLeaveItsNumbersToItsVanillaProof() {
        assertThat(Requests.read(request.deepCopy().retain("proof_kind", "vanilla_proof")))
                .isEqualTo(Requests.read(request));
    }

    @Test
    void mustAgreeWithItsVanillaProof() {
        assertThatThrownBy(() -> Requests.read(request.deepCopy().put("registered_proof", 10)))
                .hasMessageContainingAll("by the request's registered_proof", "but StackedDrg2KiBV1_1 by");
        assertThatThrownBy(() -> Requests.read(request.deepCopy().put("sector_number", 2)))
                .hasMessageContaining("the sector number is 2 by the request's sector_number");
        assertThatThrownBy(() -> Requests.read(request.deepCopy().put("miner_id", 7)))
                .hasMessageContaining("wrong miner or sector");
    }
}
