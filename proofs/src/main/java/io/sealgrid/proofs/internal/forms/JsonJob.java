package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.JsonCursor.Fields;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/** The JSON forms of a job. Their keys do not clash, so one pass reads them all, in any order. */
final class JsonJob {
    private interface Reading {
        void run() throws IOException;
    }

    private static final String NOT_A_JOB =
            "this is not a job in JSON, bincode or base64, whether plain or in gzip, xz or zstd: it begins with ";

    private final JsonCursor json;
    private final JobDraft job;
    private final JsonRequest requestKeys;

    private JsonJob(JsonCursor json, JobDraft job) {
        this.json = json;
        this.job = job;
        requestKeys = new JsonRequest(job.request);
    }

    static void read(Head head, InputStream content, JobDraft job) throws IOException {
        try (JsonCursor json = JsonCursor.ofObject(content, NOT_A_JOB + head)) {
            new JsonJob(json, job).envelope();
            json.requireEnd();
        }
    }

    private void envelope() throws IOException {
        for (Fields fields = json.fields(); fields.next(); ) {
            if (requestKeys.read(fields.key().replace("_", ""), json)) {
                continue;
            }
            switch (fields.key()) {
                // lotus-bench and Curio, Lotus' remote Commit 2, damocles
                case "phase1out", "commit1out", "c1out" -> payload();
                // damocles hands its processors {id, task}.
                case "task" -> ifObject(this::envelope);
                // Curio's proof market
                case "sectorid" -> ifObject(this::sectorId);
                case "porep" -> ifObject(() -> output(json));
                case "snap" -> ifObject(() -> MarketUpdate.read(json, job.request));
                case "sector" -> sectorId();
                case "sectornum", "sector_id", "sector_number", "sectornumber" -> sectorNumber();
                case "miner", "miner_id", "minerid" -> miner();
                case "prover_id" -> job.miner.state(source(), converted(json.bytes32(), MinerId::fromProverId));
                case "prooftype" -> job.proof.state(source(), sealProof(json));
                case "sectorsize", "sector_size" -> job.sectorBytes.state(source(), json.unsigned());
                default -> outputField(json, fields.key());
            }
        }
    }

    /** Other forms may use the key for something else. */
    private void ifObject(Reading reading) throws IOException {
        if (json.atObject()) {
            reading.run();
        } else {
            json.skip();
        }
    }

    private void sectorId() throws IOException {
        if (!json.atObject()) {
            sectorNumber();
            return;
        }
        for (Fields fields = json.fields(); fields.next(); ) {
            switch (fields.key()) {
                case "miner" -> miner();
                case "number" -> sectorNumber();
                default -> json.skip();
            }
        }
    }

    private void sectorNumber() throws IOException {
        job.sector.state(source(), json.unsigned());
    }

    private void miner() throws IOException {
        String text = json.atString() ? json.string() : Long.toUnsignedString(json.unsigned());
        job.miner.state(source(), converted(text, MinerId::parse));
    }

    private void payload() throws IOException {
        if (json.atObject()) {
            output(json);
            return;
        }
        if (!json.atString()) {
            throw json.problem("must be base64 or an object");
        }
        try (JsonCursor inner = JsonCursor.ofObject(json.base64(), source() + " is not the base64 of a JSON object")) {
            output(inner);
            inner.requireEnd();
        }
    }

    private void output(JsonCursor from) throws IOException {
        for (Fields fields = from.fields(); fields.next(); ) {
            outputField(from, fields.key());
        }
    }

    /** A field of filecoin-proofs-api's {@code SealCommitPhase1Output}. */
    private void outputField(JsonCursor from, String key) throws IOException {
        String source = sourceOf(from);
        switch (key) {
            case "registered_proof" -> job.proof.state(source, sealProof(from));
            case "vanilla_proofs" -> JsonOpenings.read(from, job);
            case "comm_r" -> job.commR.state(source, from.element());
            case "comm_d" -> job.commD.state(source, from.element());
            case "replica_id" -> job.replicaId.state(source, from.element());
            case "seed" -> job.seed.state(source, Randomness.of(from.bytes32()));
            case "ticket" -> job.ticket.state(source, Randomness.of(from.bytes32()));
            default -> from.skip();
        }
    }

    private static SealProof sealProof(JsonCursor from) throws IOException {
        return from.atName() ? SealProof.ofName(from.string().strip()) : SealProof.ofNumber(from.unsigned());
    }

    private <T> MinerId converted(T value, Function<T, MinerId> conversion) {
        return Place.at(source(), () -> conversion.apply(value));
    }

    private String source() {
        return sourceOf(json);
    }

    private static String sourceOf(JsonCursor cursor) {
        return "the file's " + cursor.pointer().substring(1);
    }
}
