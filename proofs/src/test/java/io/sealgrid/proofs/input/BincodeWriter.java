package io.sealgrid.proofs.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.LittleEndianDataOutputStream;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes a reference job in bincode. It knows no order of fields: serde wrote the JSON in the order of bincode. */
final class BincodeWriter {
    private static final List<String> PATH_VARIANTS = List.of("Single", "Sub", "Top");

    private BincodeWriter() {}

    static byte[] of(String job) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutput out = new LittleEndianDataOutputStream(bytes);
        out.writeInt(0);
        write(out, "", "", Jobs.output(job));
        out.write(MinerId.DEFAULT.proverId());
        out.writeLong(1);
        return bytes.toByteArray();
    }

    /** Without gevulot's three tags before the vanilla proofs, and its prover id and sector after the ticket. */
    static byte[] bare(String job) throws IOException {
        byte[] gevulot = of(job);
        return Arrays.copyOfRange(gevulot, 3 * Integer.BYTES, gevulot.length - 32 - Long.BYTES);
    }

    private static void write(DataOutput out, String parent, String key, JsonNode value) throws IOException {
        if (PATH_VARIANTS.contains(key)) {
            out.writeInt(PATH_VARIANTS.indexOf(key));
        } else if (parent.equals("vanilla_proofs")) {
            out.writeInt(SealProof.ofName(key).number());
        }
        if (value.isTextual()) {
            out.writeInt(SealProof.ofName(value.asText()).number());
        } else if (value.isNumber() && (key.equals("layer_index") || parent.equals("column"))) {
            out.writeInt(value.asInt());
        } else if (value.isNumber()) {
            out.writeLong(value.asLong());
        } else if (value.isArray() && value.get(0).isNumber()) {
            for (JsonNode b : value) {
                out.write(b.asInt());
            }
        } else if (value.isArray()) {
            out.writeLong(value.size());
            for (JsonNode item : value) {
                write(out, key, "", item);
            }
        } else {
            for (Map.Entry<String, JsonNode> member : value.properties()) {
                write(out, key, member.getKey(), member.getValue());
            }
        }
    }
}
