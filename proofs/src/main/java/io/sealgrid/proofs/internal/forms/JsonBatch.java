package io.sealgrid.proofs.internal.forms;

import com.google.common.io.ByteStreams;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.AggregateVersion;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.JsonCursor.Fields;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.codec.Step;
import io.sealgrid.proofs.internal.codec.Unpacking;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Go's JSON for {@code proof.AggregateSealVerifyProofAndInfos} of go-state-types, with one more key, {@code Proofs}. */
public final class JsonBatch {
    /** Well past the chain's limit, so that a batch that is merely too large is told its size. */
    private static final int MAX_ITEMS = 4096;

    /** The 126 partitions of a non-interactive sector have 24,192. */
    private static final int MAX_PROOF_BYTES = 32 << 10;

    /** The largest batch has 2.4 MB. */
    private static final int PEEKED_BYTES = 8 << 20;

    /** What the miner actor puts in the place of a seed. */
    private static final Randomness NON_INTERACTIVE_SEED = new Randomness("01".repeat(32));

    private final JsonCursor json;

    private record SectorInfo(
            long number,
            Fr commR,
            Fr commD,
            Randomness ticket,
            @Nullable Randomness seed) {
        SealStatement of(SealProof proof, MinerId miner) {
            if (seed == null && proof.isInteractive()) {
                throw new InvalidInputException(
                        "sector %s has no InteractiveRandomness".formatted(Long.toUnsignedString(number)));
            }
            return new SealStatement(
                    proof, miner, number, commR, commD, ticket, seed == null ? NON_INTERACTIVE_SEED : seed);
        }
    }

    private JsonBatch(JsonCursor json) {
        this.json = json;
    }

    /** Tells a batch from a job by its {@code Infos}, and leaves the stream where it was. */
    public static boolean isAhead(BufferedInputStream in) {
        try (InputStream content = Unpacking.open(new ByteArrayInputStream(peek(in)));
                JsonCursor json = JsonCursor.ofObject(ByteStreams.limit(content, PEEKED_BYTES), "")) {
            for (Fields fields = json.fields(); fields.next(); json.skip()) {
                if (List.of("infos", "aggregateproof").contains(fields.key())) {
                    return true;
                }
            }
            return false;
        } catch (IOException | InvalidInputException leftToTheReaderOfJobs) {
            return false;
        }
    }

    public static SealBatch read(InputStream in) {
        try (InputStream content = Unpacking.open(in);
                JsonCursor json = JsonCursor.ofObject(content, "a batch is a JSON object, which this is not")) {
            SealBatch batch = new JsonBatch(json).batch();
            json.requireEnd();
            return batch;
        } catch (IOException e) {
            throw new InvalidInputException(Place.describe(e), e);
        }
    }

    private static byte[] peek(BufferedInputStream in) throws IOException {
        in.mark(PEEKED_BYTES);
        try {
            return in.readNBytes(PEEKED_BYTES);
        } finally {
            in.reset();
        }
    }

    private SealBatch batch() throws IOException {
        MinerId miner = null;
        SealProof proof = null;
        List<SectorInfo> infos = null;
        List<byte[]> proofs = List.of();
        AggregateVersion version = AggregateVersion.V2;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "miner" -> miner = miner();
                case "sealproof" ->
                    proof = json.atName()
                            ? SealProof.ofName(json.string().strip())
                            : SealProof.ofNumber(json.unsigned());
                case "aggregateproof" -> version = version();
                case "infos" -> infos = list(this::info);
                case "proofs" -> proofs = list(() -> bytes(MAX_PROOF_BYTES));
                case "updateproof" -> throw ofUpdates();
                default -> json.skip();
            }
        }
        if (infos == null) {
            throw new InvalidInputException("this is no batch: it has no Infos. For jobs, name their folder");
        } else if (miner == null || proof == null) {
            throw new InvalidInputException("the batch has no " + (miner == null ? "Miner" : "SealProof"));
        }
        List<SealStatement> sectors = new ArrayList<>();
        for (SectorInfo info : infos) {
            sectors.add(info.of(proof, miner));
        }
        SealBatch batch = SealBatch.of(sectors).withVersion(version);
        return proofs.isEmpty() ? batch : batch.withProofs(proofs);
    }

    private static InvalidInputException ofUpdates() {
        return new InvalidInputException("this is a batch of SnapDeals, of which the chain takes no aggregate");
    }

    private MinerId miner() throws IOException {
        String text = json.atString() ? json.string() : Long.toUnsignedString(json.unsigned());
        return Place.at(json.pointer(), () -> MinerId.parse(text));
    }

    private AggregateVersion version() throws IOException {
        long number = json.unsigned();
        if (number != 0 && number != 1) {
            throw json.problem("must be 1 for SnarkPack's version 2, or 0 for version 1");
        }
        return number == 0 ? AggregateVersion.V1 : AggregateVersion.V2;
    }

    private SectorInfo info() throws IOException {
        Long number = null;
        Fr commR = null;
        Fr commD = null;
        Randomness ticket = null;
        Randomness seed = null;
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "number" -> number = json.unsigned();
                case "sealedcid" -> commR = CommitmentCid.SEALED.read(json);
                case "unsealedcid" -> commD = CommitmentCid.UNSEALED.read(json);
                case "randomness" -> ticket = randomness();
                case "interactiverandomness" -> seed = randomness();
                // UpdateProof may come after the Infos.
                case "newsealedsectorcid" -> throw ofUpdates();
                default -> json.skip();
            }
        }
        return new SectorInfo(
                json.required(number, "Number"),
                json.required(commR, "SealedCID"),
                json.required(commD, "UnsealedCID"),
                json.required(ticket, "Randomness"),
                seed);
    }

    private Randomness randomness() throws IOException {
        byte[] bytes = bytes(MAX_PROOF_BYTES);
        if (bytes.length != Fr.BYTES) {
            throw json.problem("must be 32 bytes in base64, not %d".formatted(bytes.length));
        }
        return Randomness.of(bytes);
    }

    private byte[] bytes(int most) throws IOException {
        InputStream decoded = json.base64();
        byte[] bytes = Place.at(json.pointer(), () -> decoded.readNBytes(most + 1));
        if (bytes.length > most) {
            throw json.problem("has more than %d bytes".formatted(most));
        }
        return bytes;
    }

    private <T> List<T> list(Step<T> item) throws IOException {
        List<T> items = new ArrayList<>();
        for (json.beginList(); json.nextItem(); ) {
            if (items.size() == MAX_ITEMS) {
                throw json.problem("is far past the largest batch that the chain takes");
            }
            items.add(item.run());
        }
        return items;
    }
}
