package io.sealgrid.node.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.UnsignedLong;
import io.sealgrid.node.output.Cid;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.porep.SealHashes;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Check every hash of a job, and print what it proves as JSON. Needs no parameters and no GPU.",
        footer = {"", "Example: sealgrid check c1.json --miner f01234"})
final class CheckCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "JOB", description = JobOptions.JOB)
    Path file;

    @Mixin
    JobOptions job = new JobOptions();

    CheckCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        Sector sector = job.read(file, context);
        OptionalInt damaged = SealHashes.firstDamagedPartition(sector);
        if (damaged.isPresent()) {
            // The solver is slower, but it is the judge, and it names the place as a node would.
            solveFrom(damaged.getAsInt(), sector);
        }
        context.print(Json.pretty(describe(sector)));
        return ExitCode.OK;
    }

    private void solveFrom(int first, Sector sector) {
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

    private static Map<String, Object> describe(Sector sector) {
        SealStatement statement = sector.statement();
        return ImmutableMap.<String, Object>builder()
                .put("circuit", sector.circuit().toString())
                .put("registered_proof", statement.proof().name())
                .put("miner", statement.miner().toString())
                .put("sector", UnsignedLong.fromLongBits(statement.sector()).bigIntegerValue())
                .put("partitions", sector.partitions().size())
                .put("comm_r", hex(statement.commR()))
                .put("comm_d", hex(statement.commD()))
                .put("sealed_cid", Cid.sealed(statement.commR()))
                .put("unsealed_cid", Cid.unsealed(statement.commD()))
                .put("ticket", statement.ticket().hex())
                .put("seed", statement.seed().hex())
                .buildOrThrow();
    }

    private static String hex(Fr commitment) {
        return HexFormat.of().formatHex(commitment.toBytes());
    }
}
