package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.sealgrid.node.output.Cid;
import io.sealgrid.node.testing.JsonKeys;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    @Test
    void printsWhatTheJobProves() throws IOException {
        byte[] job = ReferenceFiles.job("sealed-2KiB-ni");
        JsonNode c1 = JSON.readTree(JSON.readTree(job).required("Phase1Out").binaryValue());

        Run run = Run.of("check", ReferenceFiles.writeJob("sealed-2KiB-ni", folder));

        JsonNode report = JSON.readTree(run.out());
        assertThat(report.toString())
                .contains("\"circuit\":\"porep-2KiB\"", "\"miner\":\"f01000\",\"sector\":1,\"partitions\":13");
        for (String key : new String[] {"comm_r", "comm_d", "ticket", "seed"}) {
            byte[] expected = Bytes.toArray(
                    c1.required(key).valueStream().map(JsonNode::asInt).toList());
            assertThat(report.required(key).asText()).isEqualTo(HexFormat.of().formatHex(expected));
        }
        assertThat(report.required("sealed_cid").asText()).startsWith("bagboea4b5abc");
        assertThat(Run.reading(job, "check", "-")).isEqualTo(run);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            sealed-2KiB, circuit registered_proof miner sector partitions comm_r comm_d sealed_cid unsealed_cid ticket seed
            window-2KiB, circuit registered_proof miner partitions partition_index randomness sectors
            snap-2KiB,   circuit partitions comm_r_old comm_r_new comm_d_new sector_key_cid sealed_cid unsealed_cid
            """)
    void eachKindKeepsItsKeys(String job, String keys) throws IOException {
        Run run = Run.reading(ReferenceFiles.job(job), "check", "-");

        assertThat(JsonKeys.of(JSON.readTree(run.out()))).isEqualTo(keys);
    }

    @Test
    void anEmptySectorHasTheChainsWellKnownCid() {
        Fr root = Fr.ZERO;
        for (int level = 0; level < 30; level++) {
            root = Fr.fromDigest(Hashing.sha256()
                    .hashBytes(Bytes.concat(root.toBytes(), root.toBytes()))
                    .asBytes());
        }

        assertThat(Cid.unsealed(root)).isEqualTo("baga6ea4seaqao7s73y24kcutaosvacpdjgfe5pw76ooefnyqw4ynr3d2y6x2mpq");
    }

    @Test
    void damageThatOnlyHashingFindsIsNamedWithItsPlace() throws IOException {
        Run run = Run.of("check", DamagedJob.write(folder));

        assertThat(run.err())
                .contains("damaged.json: partition 0, challenge 0: the path of the encoded node does not reach");
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void emptyStandardInputIsNamed() {
        assertThat(Run.of("check", "-")).isEqualTo(new Run(2, "", "sealgrid: standard input: the job is empty\n"));
    }
}
