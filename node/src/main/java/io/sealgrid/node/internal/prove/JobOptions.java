package io.sealgrid.node.internal.prove;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.input.JobReader;
import io.sealgrid.proofs.input.ReadOptions;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.sector.MinerId;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a job's file may leave unsaid. */
public final class JobOptions {
    public static final String JOB = "A sector's Commit Phase 1 output, or a request for a PoSt or SnapDeals.";

    @Option(
            names = "--miner",
            paramLabel = "ID",
            description = "1000, f01000 or t01000. Default: the file's own, or else 1000.")
    @Nullable
    MinerId miner;

    @Option(names = "--sector", paramLabel = "N", description = "The sector's number, for a file that lacks it.")
    @Nullable
    Long sector;

    ProofJob read(Path job) {
        return JobReader.read(job, options());
    }

    /** Also takes {@code -}. */
    public ProofJob read(Path job, Context context) {
        ReadOptions options = options();
        return JobFiles.read(job, context, in -> JobReader.read(in, options));
    }

    ReadOptions options() {
        if (sector != null && sector < 0) {
            throw new InvalidInputException("--sector cannot be negative");
        }
        OptionalLong number = sector == null ? OptionalLong.empty() : OptionalLong.of(sector);
        return new ReadOptions(Optional.ofNullable(miner), number);
    }
}
