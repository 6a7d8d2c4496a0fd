package io.sealgrid.proofs.input;

import static io.sealgrid.proofs.input.Jobs.base64;
import static io.sealgrid.proofs.input.Jobs.envelope;
import static io.sealgrid.proofs.input.Jobs.utf8;
import static java.nio.charset.StandardCharsets.UTF_16;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.testing.FuzzTarget;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** One reader, with seeds that lead the fuzzer into each of its parsers. */
public enum JobTargets implements FuzzTarget {
    JSON,
    BINCODE,
    COMPRESSED,
    REQUEST,
    BATCH_SEALER,
    MARKET,
    VANILLA_LIST,
    BASE64;

    private static final String JOB = "sealed-2KiB";

    @Override
    public List<byte[]> seeds() throws IOException {
        byte[] bincode = BincodeWriter.of(JOB);
        return switch (this) {
            case JSON -> json();
            case BINCODE -> List.of(bincode, BincodeWriter.of("porep-8MiB"));
            case COMPRESSED ->
                List.of(
                        Jobs.gzip(bincode),
                        Jobs.xz(bincode),
                        Zstd.compress(bincode),
                        Bytes.concat(Jobs.gzip(json().getFirst()), Jobs.gzip(utf8("\n"))));
            case REQUEST ->
                Stream.of("window-2KiB-padded", "winning-2KiB", "snap-2KiB")
                        .map(ReferenceFiles::job)
                        .toList();
            case BATCH_SEALER -> List.of(Jobs.sample("commit-phase1-output"), BincodeWriter.bare("sealed-2KiB-v1"));
            case MARKET ->
                List.of(Jobs.sample("proofshare-porep.json"), utf8(Requests.forTheMarket(Requests.of("snap-2KiB"))));
            case VANILLA_LIST -> List.of(Jobs.sample("snap-vanilla-list.json"));
            case BASE64 ->
                List.of(
                        Base64.getMimeEncoder().encode(bincode),
                        utf8('"' + Base64.getEncoder().encodeToString(Jobs.gzip(bincode)) + '"'),
                        utf8(base64(Jobs.rewrite(Jobs.output(JOB), JobTargets::dropUnread))));
        };
    }

    @Override
    public List<byte[]> refusedSeeds() {
        return this == VANILLA_LIST
                ? List.of(Jobs.sample("post-vanilla-list.json"), Jobs.sample("post-vanilla.bin"))
                : List.of();
    }

    @Override
    public void read(byte[] input) {
        ReadOptions options =
                this == BATCH_SEALER || this == BASE64 ? ReadOptions.none().withSector(1) : ReadOptions.none();
        JobReader.read(new ByteArrayInputStream(input), options).partitions().getFirst();
    }

    private static List<byte[]> json() {
        JsonNode output = Jobs.rewrite(Jobs.output(JOB), JobTargets::dropUnread);
        String damocles = "{\"id\":7,\"task\":{\"c1out\":%s,\"prover_id\":%s,\"sector_id\":\"1\",\"miner_id\":1000}}"
                .formatted(output, Jobs.array(MinerId.DEFAULT.proverId()));
        String wrapped = String.join("\\r\\n", Splitter.fixedLength(76).split(base64(output)));
        return List.of(
                utf8(Jobs.with("\"SectorNum\":1.0,\"Miner\":\"f01000\"", output)),
                utf8(damocles),
                utf8("\ufeff" + envelope(output)),
                utf8("{\"Sector\":{\"Miner\":1000,\"Number\":1},\"ProofType\":5,\"Commit1Out\":\"" + wrapped + "\"}"),
                damocles.getBytes(UTF_16));
    }

    /** Mutations there would be wasted. */
    private static JsonNode dropUnread(JsonNode node) {
        return node instanceof ObjectNode object ? object.remove(List.of("labeling_proofs", "encoding_proof")) : node;
    }
}
