package io.sealgrid.node.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code sealed-2KiB} with one bit changed in the first challenge's path in tree R-last, which only hashing can find. */
final class DamagedJob {
    private DamagedJob() {}

    static Path write(Path folder) throws IOException {
        ObjectMapper json = new ObjectMapper();
        ObjectNode envelope = (ObjectNode) json.readTree(ReferenceFiles.job("sealed-2KiB"));
        JsonNode c1 = json.readTree(envelope.required("Phase1Out").binaryValue());
        ArrayNode sibling =
                (ArrayNode) c1.findPath("comm_r_last_proof").findPath("hashes").required(0);
        sibling.set(0, sibling.required(0).asInt() ^ 1);
        envelope.put("Phase1Out", json.writeValueAsBytes(c1));
        return Files.write(folder.resolve("damaged.json"), json.writeValueAsBytes(envelope));
    }
}
