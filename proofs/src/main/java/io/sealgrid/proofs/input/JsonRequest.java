package io.sealgrid.proofs.input;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.sector.MinerId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers the keys of a {@code SubmitProofRequest}, in protobuf's JSON form, that no form of a sealed sector has. */
final class JsonRequest {
    private static final byte[] NONE = {};

    private final Fact<Long> registeredProof = new Fact<>("registered_proof", Long::toUnsignedString);
    private final Map<String, byte[]> values = new HashMap<>();
    private @Nullable List<byte[]> vanillaProofs;
    private @Nullable Kind kind;
    private long partitionIndex;
    private long bytes;

    /** Reads the value of a key without underscores, and says whether it was one of a request. */
    boolean read(String key, JsonCursor json, QuoteGate gate) throws IOException {
        switch (key) {
            case "proofkind" -> kind = kind(json);
            case "partitionindex" -> partitionIndex = json.unsigned();
            case "randomness", "commrold", "commrnew", "commdnew", "vanillaproof" -> {
                // Forms of a sealed sector may have such a key for something else.
                if (!json.atString()) {
                    return false;
                }
                if (values.put(key, base64(json, gate)) != null) {
                    throw json.problem("is given twice");
                }
            }
            case "vanillaproofs" -> {
                if (!json.atList()) {
                    return false;
                }
                vanillaProofs = vanillaProofs(json, gate);
            }
            case "registeredproof" -> {
                if (json.atName()) {
                    return false;
                }
                registeredProof.state("the file's " + json.pointer().substring(1), json.unsigned());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** A bare Commit Phase 1 output may give its proof by number too. */
    Fact<Long> registeredProof() {
        return registeredProof;
    }

    boolean isPresent() {
        return kind != null || vanillaProofs != null;
    }

    /** The rest of the request is what the job has gathered under the same keys as a sealed sector's. */
    ProofJob toJob(Job job) {
        if (kind == null) {
            throw new InvalidInputException("the job has a list of vanilla_proofs, but no proof_kind");
        }
        return new ProofRequest(kind, registeredProof.find().orElse(0L))
                .sectorSize(job.sectorBytes.find().orElse(0L))
                .miner(job.miner.find().orElse(new MinerId(0)))
                .sealedSector(job.sector.find().orElse(0L), new ByteArrayInputStream(value("vanillaproof")))
                .vanillaProofs(vanillaProofs == null ? List.of() : vanillaProofs)
                .challenge(value("randomness"), partitionIndex)
                .commitments(value("commrold"), value("commrnew"), value("commdnew"))
                .read();
    }

    private byte[] value(String key) {
        return values.getOrDefault(key, NONE);
    }

    private static Kind kind(JsonCursor json) throws IOException {
        String name = json.atName() ? json.string() : Long.toUnsignedString(json.unsigned());
        return switch (name) {
            case "POREP_SEAL_COMMIT", "1" -> Kind.POREP;
            case "SNAP_DEALS_UPDATE", "2" -> Kind.SNAP;
            case "WINDOW_POST_PARTITION", "3" -> Kind.WINDOW;
            case "WINNING_POST", "4" -> Kind.WINNING;
            default ->
                throw json.problem("must be POREP_SEAL_COMMIT, SNAP_DEALS_UPDATE, WINDOW_POST_PARTITION or"
                        + " WINNING_POST, not " + Quoting.quote(name));
        };
    }

    private List<byte[]> vanillaProofs(JsonCursor json, QuoteGate gate) throws IOException {
        if (vanillaProofs != null) {
            throw json.problem("is given twice");
        }
        List<byte[]> proofs = new ArrayList<>();
        while (json.nextItem()) {
            if (!json.atString()) {
                throw json.problem("must be base64");
            }
            if (proofs.size() == Limits.VANILLA_PROOFS) {
                throw json.problem("is past the limit of %d vanilla proofs".formatted(Limits.VANILLA_PROOFS));
            }
            proofs.add(base64(json, gate));
        }
        return proofs;
    }

    private byte[] base64(JsonCursor json, QuoteGate gate) {
        byte[] value = Place.at(
                json.pointer(), () -> new Base64Body(gate).readNBytes((int) (Limits.REQUEST_BYTES - bytes) + 1));
        bytes += value.length;
        if (bytes > Limits.REQUEST_BYTES) {
            throw new InvalidInputException(
                    "the request holds more than the limit of %d MiB".formatted(Limits.REQUEST_BYTES >> 20));
        }
        return value;
    }
}
