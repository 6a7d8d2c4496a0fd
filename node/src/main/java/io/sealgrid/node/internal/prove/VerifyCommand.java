package io.sealgrid.node.internal.prove;

import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.verify.JobVerifier;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Check a job's proof. Needs only the .vk file.",
        footer = {"", "Example: sealgrid verify c1.json proof.hex --params /var/tmp/filecoin-proof-parameters"})
public final class VerifyCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(index = "0", paramLabel = "JOB", description = JobOptions.JOB)
    Path file;

    @Parameters(index = "1", paramLabel = "PROOF", description = "A file with the proof, in hex or raw.")
    Path proofFile;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    ParamsOptions params = new ParamsOptions();

    public VerifyCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ParameterFolder folder = params.folder(context);
        byte[] proof = ProofFile.read(proofFile);
        ProofJob sector = job.read(file, context);
        Optional<String> fault = JobVerifier.fault(sector, proof, new Verifier(folder.verifyingKey(sector.circuit())));
        context.print(fault.map(why -> "invalid: " + why).orElse("valid"));
        return fault.isPresent() ? ExitCode.FAILED : ExitCode.OK;
    }
}
