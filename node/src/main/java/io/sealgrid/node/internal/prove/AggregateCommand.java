package io.sealgrid.node.internal.prove;

import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.AggregateVersion;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.input.BatchReader;
import io.sealgrid.proofs.params.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "aggregate",
        description = {
            "Aggregate the proofs of a batch of sectors, and print the result in hex.",
            "Needs the .vk and .srs files, and no GPU. It names every sector whose proof is bad."
        },
        footer = {
            "",
            "Example: sealgrid aggregate batch.json --params /var/tmp/filecoin-proof-parameters",
            "         sealgrid aggregate jobs --proofs proofs --miner f01234"
        })
public final class AggregateCommand implements Callable<Integer> {
    /** From runtime/src/runtime/policy.rs of github.com/filecoin-project/builtin-actors. */
    private static final int MIN_INTERACTIVE_SECTORS = 4;

    private final Context context;

    @Parameters(
            paramLabel = "BATCH",
            description = "Lotus' JSON with the proofs, - for standard input, or a folder of jobs.")
    Path source;

    @Option(
            names = "--proofs",
            paramLabel = "DIR",
            description = "Where 'prove --out' wrote the proofs of a folder of jobs. Default: that folder.")
    @Nullable
    Path proofs;

    @Mixin
    BatchOptions options = new BatchOptions();

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    ParamsOptions params = new ParamsOptions();

    public AggregateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        SealBatch batch;
        byte[] aggregate;
        try (ProgressBar bar = context.progressBar()) {
            // A full folder of jobs takes minutes to read.
            params.folder(context).checkAggregationFile(bar::update);
            batch = options.applyTo(read(bar::update), job);
            aggregate = new Aggregator(params.dir(context), params.test).aggregate(batch, bar::update);
        }
        context.print(HexFormat.of().formatHex(aggregate));
        context.err().println("aggregated and verified " + batch);
        if (batch.version() == AggregateVersion.V1) {
            context.err().println("warning: this is version 1, and the chain takes only version 2");
        }
        if (batch.sealProof().isInteractive() && batch.sectors().size() < MIN_INTERACTIVE_SECTORS) {
            context.err()
                    .printf(
                            "warning: the chain takes no aggregate of fewer than %d sectors%n",
                            MIN_INTERACTIVE_SECTORS);
        }
        return ExitCode.OK;
    }

    private SealBatch read(Progress progress) {
        if (JobFiles.isFolder(source)) {
            return new BatchFolder(source, job, progress).withProofs(proofs == null ? source : proofs);
        } else if (proofs != null) {
            throw new InvalidInputException("--proofs goes with a folder of jobs; a batch's file holds its own");
        }
        return JobFiles.read(source, context, BatchReader::read);
    }
}
