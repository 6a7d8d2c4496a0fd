package io.sealgrid.node.internal.lotus;

import io.sealgrid.node.internal.intake.HeapCost;
import io.sealgrid.node.internal.intake.Payload;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.input.UpdateReader;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.draft.SectorCheck;
import io.sealgrid.proofs.internal.forms.CommitmentCid;
import io.sealgrid.proofs.internal.forms.JobFile;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.snap.UpdateStatement;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import org.apache.commons.io.input.ProxyInputStream;

/** Reads the job out of a call's parameters. */
record CallPayload(JobCall call, RequestHead head, CallBody body) implements Payload {
    /** A non-interactive sector's call has 650 MB, and that of any other at most 53 MB. */
    static final long MAX_BYTES = 1L << 30;

    /** A sector's JSON spends at least two characters on a byte. */
    @Override
    public long readingBytes() {
        if (body.size() > MAX_BYTES) {
            throw new InvalidInputException("the call is larger than the limit of %d GiB".formatted(MAX_BYTES >> 30));
        }
        return call.task() == Task.COMMIT2 ? body.size() / 2 : HeapCost.ofReadingVanillaProofs(body.size());
    }

    @Override
    public ProofJob read() {
        try (InputStream in = withUncheckedFailures(body.bytes().openStream())) {
            return Place.at(call.task().method, () -> read(in));
        } catch (NoSuchFileException gone) {
            throw new InvalidInputException("the call's file has been deleted: " + gone.getFile(), gone);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A parser would take a failure of the disk for bad input, which costs the sector a try. */
    private static InputStream withUncheckedFailures(InputStream file) {
        return new ProxyInputStream(file) {
            @Override
            protected void handleIOException(IOException failure) {
                throw new UncheckedIOException(failure);
            }
        };
    }

    private ProofJob read(InputStream in) throws IOException {
        try (JsonCursor json = JsonCursor.ofObject(in, "the call is not a JSON object")) {
            return json.field("params", () -> {
                json.beginList();
                next(json, "sector").skip();
                ProofJob job = call.task() == Task.COMMIT2 ? sector(json) : update(json);
                if (json.nextItem()) {
                    throw json.problem("is one parameter too many");
                }
                return job;
            });
        }
    }

    /** Like Lotus' prover, it takes the seal proof from the output of Commit 1 alone. */
    private ProofJob sector(JsonCursor json) throws IOException {
        JobDraft job = new JobDraft();
        job.miner.state("the call", new MinerId(call.miner()));
        job.sector.state("the call", call.sector());
        return SectorCheck.check(
                JobFile.parseSector(next(json, "output of Commit 1").base64(), job));
    }

    private ProofJob update(JsonCursor json) throws IOException {
        SealProof proof =
                head.sealProof().orElseThrow(() -> json.problem("has no ProofType that is a registered seal proof"));
        UpdateStatement statement = new UpdateStatement(
                proof.size(),
                CommitmentCid.SEALED.read(next(json, "sector key")),
                CommitmentCid.SEALED.read(next(json, "new sealed CID")),
                CommitmentCid.UNSEALED.read(next(json, "new unsealed CID")));
        return UpdateReader.read(
                statement, next(json, "vanilla proofs").list(() -> json.base64().readAllBytes()));
    }

    private static JsonCursor next(JsonCursor json, String name) throws IOException {
        if (!json.nextItem()) {
            throw json.problem("has no " + name);
        }
        return json;
    }
}
