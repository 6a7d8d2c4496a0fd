package io.sealgrid.proofs.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.AggregateVersion;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchReaderTest {
    private static final String TWO = text("porep-2KiB-2");

    @Test
    void aBatchOfARealSectorHasTheStatementOfItsJob() {
        assertThat(ReferenceFiles.batch("sealed-2KiB-ni").sectors())
                .containsExactly(SectorReader.read(new ByteArrayInputStream(ReferenceFiles.job("sealed-2KiB-ni")))
                        .statement());
    }

    @Test
    void theUsualWaysOfSavingItGiveTheSameSectors() throws IOException {
        String typed = TWO.replace("\"Miner\":1000", "\"miner\":\"f01000\",\"Proof\":null,\"note\":[{}]")
                .replace("\"SealProof\":5", "\"SealProof\":\"StackedDrg2KiBV1_1\"")
                .replaceAll("\\{\"/\":(\"\\w+\")}", "$1");
        String pretty = ReferenceFiles.json("batches/porep-2KiB-2.json").toPrettyString();

        assertThat(List.of(typed.getBytes(UTF_8), pretty.getBytes(UTF_16), Jobs.gzip(TWO.getBytes(UTF_8))))
                .allSatisfy(file -> assertThat(read(file).sectors())
                        .isEqualTo(ReferenceFiles.batch("porep-2KiB-2").sectors()));
    }

    @Test
    void whatMayBeLeftOutHasTheChainsValue() {
        String bare = text("ni-2KiB-3").replaceAll("\"(AggregateProof|InteractiveRandomness)\":[^,]*,", "");
        SealBatch batch = read(bare.getBytes(UTF_8));

        assertThat(batch.sectors()).isEqualTo(ReferenceFiles.batch("ni-2KiB-3").sectors());
        assertThat(batch.version()).isEqualTo(AggregateVersion.V2);
        assertThat(read(TWO.replace("\"AggregateProof\":1", "\"AggregateProof\":0")
                                .getBytes(UTF_8))
                        .version())
                .isEqualTo(AggregateVersion.V1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "AggregateProof":1        | "AggregateProof":2    | /AggregateProof must be 1 for
            "Miner"                   | "Other"               | the batch has no Miner
            "SealProof"               | "UpdateProof"         | a batch of SnapDeals
            "SealedCID"               | "NewSealedSectorCID"  | a batch of SnapDeals
            "Infos"                   | "Other"               | it has no Infos
            "Number":2                | "Number":1            | sector 1 twice
            "InteractiveRandomness"   | "Other"               | sector 1 has no InteractiveRandomness
            "Randomness":"            | "Randomness":"AAAA    | /Infos/0/Randomness must be 32 bytes in base64, not 35
            "/":"bagboea4b5abc        | "/":"baga6ea4seaq     | is not the CID of a sealed sector
            "/":"baga6ea4seaq         | "/":"baga6ea4seaq!    | /Infos/0/UnsealedCID: "baga6
            "Proofs":[                | "Proofs":["AAAA",     | 2 sectors, but proofs for 3
            "Proofs":["               | "Proofs":["*          | /Proofs/0: "*" cannot be in base64
            """)
    void aFaultIsNamed(String old, String replacement, String message) {
        assertThatThrownBy(() -> read(TWO.replace(old, replacement).getBytes(UTF_8)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    private static String text(String name) {
        return new String(ReferenceFiles.bytes("batches/" + name + ".json"), UTF_8);
    }

    private static SealBatch read(byte[] file) {
        return BatchReader.read(new ByteArrayInputStream(file));
    }
}
