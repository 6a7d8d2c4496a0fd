package io.sealgrid.node.internal.inspect;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.prove.JobOptions;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.SealHashes;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.post.PoStJob;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Check every hash of a job, and print what it proves as JSON. Needs no parameters and no GPU.",
        footer = {"", "Example: sealgrid check c1.json --miner f01234"})
public final class CheckCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "JOB", description = JobOptions.JOB)
    Path file;

    @Mixin
    JobOptions job = new JobOptions();

    public CheckCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ProofJob read = job.read(file, context);
        switch (read) {
            // The solver is slower, but it is the judge, and it names the place as a node would.
            case Sector sector -> SealHashes.firstDamagedPartition(sector).ifPresent(first -> solveFrom(first, sector));
            case PoStJob post ->
                post.findBadSectors().ifPresent(bad -> {
                    throw new InvalidInputException(file + ": " + bad.getMessage(), bad);
                });
            default -> solveFrom(0, read);
        }
        context.print(Json.pretty(JobSummary.of(read)));
        return ExitCode.OK;
    }

    private void solveFrom(int first, ProofJob sector) {
        Circuit circuit = sector.circuit().compile();
        Witness witness = Witness.allocate(circuit, Arena.ofAuto());
        for (int k = first; k < sector.partitions().size(); k++) {
            try {
                WitnessSolver.solve(circuit, sector.partitions().get(k), witness, ForkJoinPool.commonPool());
            } catch (InvalidInputException damage) {
                throw new InvalidInputException("%s: partition %d, %s".formatted(file, k, damage.getMessage()), damage);
            }
        }
    }
}
