package io.sealgrid.node.cli;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.porep.Sector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Check a sector's proof. Needs only the .vk file.",
        footer = {"", "Example: sealgrid verify c1.json proof.hex --params /var/tmp/filecoin-proof-parameters"})
final class VerifyCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(index = "0", paramLabel = "JOB", description = JobOptions.JOB)
    Path file;

    @Parameters(index = "1", paramLabel = "PROOF", description = "A file with the proof, in hex or raw.")
    Path proofFile;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    ParamsOptions params = new ParamsOptions();

    VerifyCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ParameterFolder folder = params.folder(context);
        byte[] proof = ProofFile.read(proofFile);
        Sector sector = job.read(file);
        Optional<String> fault = fault(sector, proof, new Verifier(folder.verifyingKey(sector.circuit())));
        context.print(fault.map(why -> "invalid: " + why).orElse("valid"));
        return fault.isPresent() ? ExitCode.FAILED : ExitCode.OK;
    }

    private static Optional<String> fault(Sector sector, byte[] bytes, Verifier verifier) {
        int partitions = sector.partitions().size();
        if (bytes.length != partitions * Proof.BYTES) {
            return Optional.of(
                    "a proof of %s has %d bytes, not %d".formatted(sector, partitions * Proof.BYTES, bytes.length));
        }
        for (int k = 0; k < partitions; k++) {
            Proof proof;
            try {
                proof = Proof.fromBytes(Arrays.copyOfRange(bytes, k * Proof.BYTES, (k + 1) * Proof.BYTES));
            } catch (InvalidInputException malformed) {
                return Optional.of("partition %d: %s".formatted(k, malformed.getMessage()));
            }
            if (!verifier.verify(proof, sector.statement().publicInputs(k))) {
                return Optional.of("partition %d does not prove %s under this key".formatted(k, sector));
            }
        }
        return Optional.empty();
    }
}
