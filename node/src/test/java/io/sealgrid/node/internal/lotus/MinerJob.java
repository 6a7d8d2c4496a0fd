package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.ByteSource;
import io.sealgrid.node.internal.verify.JobVerifier;
import io.sealgrid.node.output.Cid;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.snap.SectorUpdate;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A job as lotus-miner sends it.
 *
 * @param task its name in the scheduler
 * @param params what follows the sector among the parameters, as JSON
 */
public record MinerJob(ProofJob proves, String task, String method, long sector, int proofType, ByteSource params) {
    private static final AtomicInteger VARIANTS = new AtomicInteger();

    /** The first three bytes of a sibling, in each challenge. */
    private static final Pattern SIBLING = Pattern.compile("(?<=\"hashes\":\\[\\[)\\d+,\\d+,\\d+");

    /** Sectors of that reference job, each with partitions that no farm has seen. Only a simulated device proves them. */
    public static Supplier<MinerJob> sectors(String name) {
        Sector sector = (Sector) ReferenceFiles.readJob(name);
        JsonNode file = json(name);
        String output =
                new String(Base64.getDecoder().decode(file.required("Phase1Out").asText()), US_ASCII);
        List<ByteSource> between = new ArrayList<>();
        var sibling = SIBLING.matcher(output);
        int from = 0;
        for (int at = output.indexOf("comm_r_last_proof"); at >= 0; at = output.indexOf("comm_r_last_proof", from)) {
            if (!sibling.find(at)) {
                throw new IllegalStateException(name + " has a path without siblings");
            }
            between.add(base64(output.substring(from, sibling.start())));
            from = sibling.end();
        }
        ByteSource end = base64(output.substring(from));
        return () -> {
            int number = VARIANTS.incrementAndGet();
            ByteSource mark = base64("%d,%d,%d".formatted(number & 0xff, (number >> 8) & 0xff, number >> 16));
            List<ByteSource> pieces = new ArrayList<>(List.of(text("\"")));
            between.forEach(piece -> pieces.addAll(List.of(piece, mark)));
            pieces.addAll(List.of(end, text("\"")));
            return new MinerJob(
                    sector,
                    "seal/v0/commit/2",
                    "SealCommit2",
                    file.required("SectorNum").asLong(),
                    sector.statement().proof().number(),
                    ByteSource.concat(pieces));
        };
    }

    /** The update of a 2 KiB sector of version 1.1. */
    public static MinerJob update() {
        SectorUpdate update = (SectorUpdate) ReferenceFiles.readJob("snap-2KiB");
        String params = "{\"/\":\"%s\"},{\"/\":\"%s\"},{\"/\":\"%s\"},%s"
                .formatted(
                        Cid.sealed(update.statement().commROld()),
                        Cid.sealed(update.statement().commRNew()),
                        Cid.unsealed(update.statement().commDNew()),
                        json("snap-2KiB").required("vanilla_proofs"));
        return new MinerJob(update, "seal/v0/provereplicaupdate/2", "ProveReplicaUpdate2", 77, 5, text(params));
    }

    public MinerJob withParams(ByteSource other) {
        return new MinerJob(proves, task, method, sector, proofType, other);
    }

    public MinerJob withSector(long other) {
        return new MinerJob(proves, task, method, other, proofType, params);
    }

    public ByteSource request() {
        String start = """
                {"jsonrpc":"2.0","id":8,"method":"Filecoin.%s","params":[{"ID":{"Miner":1000,"Number":%d},"ProofType":%d},""".formatted(method, sector, proofType);
        return ByteSource.concat(text(start), params, text("],\"meta\":{\"SpanContext\":\"AA==\"}}"));
    }

    public boolean isProvedBy(byte[] proof) {
        VerifyingKey key = VerifyingKey.fromBytes(
                ReferenceFiles.verifyingKey(proves.circuit().toString()));
        return JobVerifier.fault(proves, proof, new Verifier(key)).isEmpty();
    }

    static ByteSource text(String text) {
        return ByteSource.wrap(text.getBytes(UTF_8));
    }

    /** Spaces fill the last group, so that pieces can be joined after they are encoded. */
    private static ByteSource base64(String json) {
        String whole = json + " ".repeat(Math.floorMod(-json.length(), 3));
        return ByteSource.wrap(Base64.getEncoder().encode(whole.getBytes(US_ASCII)));
    }

    private static JsonNode json(String name) {
        try {
            ObjectMapper mapper = new ObjectMapper();
            mapper.getFactory()
                    .setStreamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build());
            return mapper.readTree(ReferenceFiles.job(name));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
