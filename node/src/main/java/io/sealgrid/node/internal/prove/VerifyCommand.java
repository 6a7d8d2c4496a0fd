package io.sealgrid.node.internal.prove;

import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.verify.BatchVerifier;
import io.sealgrid.node.internal.verify.JobVerifier;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.input.BatchReader;
import io.sealgrid.proofs.input.JobReader;
import io.sealgrid.proofs.input.ReadOptions;
import io.sealgrid.proofs.internal.forms.JsonBatch;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Check a job's proof, or a batch's aggregate. Needs the .vk file, and for an aggregate the .srs.",
        footer = {"", "Example: sealgrid verify c1.json proof.hex --params /var/tmp/filecoin-proof-parameters"})
public final class VerifyCommand implements Callable<Integer> {
    /** What the proof is said to prove. */
    private sealed interface Claim {}

    private record OfJob(ProofJob job) implements Claim {}

    private record OfBatch(SealBatch batch) implements Claim {}

    private final Context context;

    @Parameters(
            index = "0",
            paramLabel = "JOB",
            description = {JobOptions.JOB, "Or a batch, as 'aggregate' takes it."})
    Path file;

    @Parameters(index = "1", paramLabel = "PROOF", description = "A file with the proof, raw, in hex or in base64.")
    Path proofFile;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    BatchOptions batchOptions = new BatchOptions();

    @Mixin
    ParamsOptions params = new ParamsOptions();

    public VerifyCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ParameterFolder folder = params.folder(context);
        byte[] proof = ProofFile.read(proofFile);
        Optional<String> fault;
        try (ProgressBar bar = context.progressBar()) {
            fault = switch (read(bar::update)) {
                case OfBatch(SealBatch batch) -> fault(batch, proof, bar::update);
                case OfJob(ProofJob one) ->
                    BatchVerifier.batchOf(one)
                            .filter(batch -> proof.length == BatchVerifier.aggregateBytes(batch))
                            .map(batch -> fault(batch, proof, Progress.NONE))
                            .orElseGet(() ->
                                    JobVerifier.fault(one, proof, new Verifier(folder.verifyingKey(one.circuit()))));
            };
        }
        context.print(fault.map(why -> "invalid: " + why).orElse("valid"));
        return fault.isPresent() ? ExitCode.FAILED : ExitCode.OK;
    }

    private Claim read(Progress progress) {
        if (JobFiles.isFolder(file)) {
            return new OfBatch(new BatchFolder(file, job, progress).withoutProofs());
        }
        ReadOptions options = job.options();
        return JobFiles.read(file, context, source -> {
            BufferedInputStream in = new BufferedInputStream(source);
            return JsonBatch.isAhead(in) ? new OfBatch(BatchReader.read(in)) : new OfJob(JobReader.read(in, options));
        });
    }

    private Optional<String> fault(SealBatch batch, byte[] aggregate, Progress progress) {
        Aggregator aggregator = new Aggregator(params.dir(context), params.test);
        return BatchVerifier.fault(batchOptions.applyTo(batch, job), aggregate, aggregator, progress);
    }
}
