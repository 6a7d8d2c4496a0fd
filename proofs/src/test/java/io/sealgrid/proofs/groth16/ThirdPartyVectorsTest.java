package io.sealgrid.proofs.groth16;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;
import static io.sealgrid.proofs.testing.Damage.plusOne;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.testing.SharedFiles;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Proofs by other provers, from github.com/esuwu/groth16-verifier-bls12381 and github.com/eigerco/polka-storage. */
class ThirdPartyVectorsTest {
    @Test
    void agreesWithBellmansGoodAndBadProofs() {
        JsonNode vectors = SharedFiles.json("public-data/bellman-small-vectors.json");
        assertThat(vectors).hasSize(11);
        for (JsonNode vector : vectors) {
            ByteBuffer in = hex(vector, "vk_hex");
            // These keys lack the two points that only a prover needs.
            VerifyingKey key = new VerifyingKey(
                    next(in, G1), G1.generator(), next(in, G2), next(in, G2), G1.generator(), next(in, G2), rest(in));
            byte[] packed = hex(vector, "inputs_be_hex").array();
            List<Fr> inputs = new ArrayList<>();
            for (int at = 0; at < packed.length; at += Fr.BYTES) {
                inputs.add(Fr.of(new BigInteger(1, packed, at, Fr.BYTES)));
            }
            assertThat(new Verifier(key).verify(proof(vector), inputs))
                    .isEqualTo(vector.required("pairing_result_here").asBoolean());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep", "windowpost"})
    void acceptsPolkaStoragesProofForItsInputsAlone(String kind) {
        JsonNode vector = SharedFiles.json("public-data/polka-storage-" + kind + "-2KiB.json");
        ByteBuffer in = hex(vector, "vk_hex");
        Verifier verifier = new Verifier(new VerifyingKey(
                next(in, G1),
                next(in, G1),
                next(in, G2),
                next(in, G2),
                next(in, G1),
                next(in, G2),
                rest(in.position(in.position() + Integer.BYTES))));
        List<Fr> inputs = vector.required("derived_here_public_inputs_decimal")
                .valueStream()
                .map(input -> Fr.of(new BigInteger(input.asText())))
                .toList();
        assertThat(verifier.verify(proof(vector), inputs)).isTrue();
        for (int i = 0; i < inputs.size(); i++) {
            List<Fr> changed = plusOne(inputs, i);
            assertThat(verifier.verify(proof(vector), changed))
                    .as("input %d", i)
                    .isFalse();
        }
    }

    private static Proof proof(JsonNode vector) {
        return Proof.fromBytes(hex(vector, "proof_hex").array());
    }

    private static ByteBuffer hex(JsonNode vector, String field) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(vector.required(field).asText()));
    }

    private static Point next(ByteBuffer in, Group group) {
        byte[] encoded = new byte[group.coordinateBytes()];
        in.get(encoded);
        return group.decompress(encoded);
    }

    private static List<Point> rest(ByteBuffer in) {
        List<Point> points = new ArrayList<>();
        while (in.hasRemaining()) {
            points.add(next(in, G1));
        }
        return points;
    }
}
