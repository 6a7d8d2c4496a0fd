package io.sealgrid.node.internal.inspect;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.process.Failures;
import io.sealgrid.node.internal.prove.JobOptions;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Fingerprints;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "witness",
        description = "Solve one partition, check every row, and print the witness's fingerprint as JSON.",
        footer = {"", "Example: sealgrid witness c1.json --partition 3 --miner f01234"})
public final class WitnessCommand implements Callable<Integer> {
    private record Solved(String circuit, int partition, String witnessFingerprint) {}

    private final Context context;

    @Parameters(paramLabel = "JOB", description = JobOptions.JOB)
    Path file;

    @Option(names = "--partition", paramLabel = "K", description = "The partition, from 0. Default: 0.")
    int partition;

    @Mixin
    JobOptions job = new JobOptions();

    public WitnessCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ProofJob sector = job.read(file, context);
        int partitions = sector.partitions().size();
        if (partition < 0 || partition >= partitions) {
            throw new InvalidInputException(
                    "%s has no partition %d: they run from 0 to %d".formatted(file, partition, partitions - 1));
        }
        Circuit circuit = sector.circuit().compile();
        HostMemory.ofProcess().require(Witness.bytes(circuit), "the witness of " + circuit);
        try (MemoryBlock memory = MemoryBlock.allocate(Witness.bytes(circuit))) {
            Witness witness = Witness.in(circuit, memory.segment());
            WitnessSolver.solve(circuit, sector.partitions().get(partition), witness, ForkJoinPool.commonPool());
            RowEvaluator.check(witness);
            context.print(Json.pretty(new Solved(
                    sector.circuit().toString(),
                    partition,
                    Fingerprints.ofWitness(witness).toString())));
        } catch (InvalidInputException unsatisfied) {
            InvalidInputException placed = new InvalidInputException(
                    "partition %d, %s".formatted(partition, unsatisfied.getMessage()), unsatisfied);
            return Failures.report(file + ": ", sector.explain(placed), context.err());
        }
        return ExitCode.OK;
    }
}
