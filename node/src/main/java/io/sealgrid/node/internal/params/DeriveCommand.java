package io.sealgrid.node.internal.params;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.internal.derive.Derivation;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.node.internal.options.ByteSize;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.DerivedOption;
import io.sealgrid.node.internal.options.DeviceChoice;
import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.internal.derived.DerivedDraft;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.Stage;
import io.sealgrid.proofs.internal.derived.UnusableKeyException;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "derive",
        description = {
            "Derive from a .params file a key that makes the same proofs faster.",
            "It takes one device, goes on where it was stopped, and keeps a sound key that is there."
        },
        footer = {"", "Example: sealgrid params derive porep-32GiB --params /var/tmp/filecoin-proof-parameters"})
public final class DeriveCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "CIRCUIT",
            completionCandidates = CircuitNames.class,
            description = CircuitNames.DESCRIPTION)
    CircuitId circuit;

    @Mixin
    ParamsOptions params = new ParamsOptions();

    @Mixin
    DerivedOption derived = new DerivedOption();

    @Mixin
    DeviceChoice choice = new DeviceChoice();

    @Option(
            names = "--device-memory",
            paramLabel = "SIZE",
            description = "The most memory to take on the GPU, such as 11GiB. Default: all that is free.")
    @Nullable
    ByteSize deviceMemory;

    @Option(names = "--check", description = "Take no device, and exit with 1 unless a sound key is there.")
    boolean checkOnly;

    public DeriveCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ParameterFolder folder = params.folder(context);
        folder.requireProvingKey(circuit);
        DerivedFile file = folder.derivedFile(circuit, derived.dir());
        boolean sound;
        try (ProgressBar bar = context.progressBar()) {
            Progress progress = context.terminal() ? bar::update : new TimedStages(bar, context.err());
            sound = isSound(file, progress, bar);
            if (sound) {
                context.err().println("the key of %s is derived already".formatted(circuit));
            } else if (!checkOnly) {
                derive(folder, file, progress);
            }
        }
        context.print(file.path().toString());
        return sound || !checkOnly ? ExitCode.OK : ExitCode.FAILED;
    }

    private boolean isSound(DerivedFile file, Progress progress, ProgressBar bar) {
        if (!checkOnly && !Files.exists(file.path())) {
            return false;
        }
        try {
            file.check(progress.begin("checking the derived key of " + circuit, file.pointBytes()));
            return true;
        } catch (UnusableKeyException unusable) {
            bar.clear();
            context.err().println(unusable.getMessage());
            return false;
        }
    }

    /** What can fail quickly comes before the digest, which may take minutes. */
    private void derive(ParameterFolder folder, DerivedFile file, Progress progress) {
        HostMemory.ofProcess().require(Derivation.hostBytes(file.origin().circuit()), "deriving the key of " + circuit);
        ProverOptions limits = new ProverOptions(
                deviceMemory == null ? OptionalLong.empty() : OptionalLong.of(deviceMemory.bytes()), 1);
        try (Device device = choice.openFirst(context);
                PointMath math = device.openPointMath(limits);
                DerivedDraft draft = DerivedDraft.open(
                        file, bytes -> progress.begin("checking what an earlier run has saved", bytes))) {
            context.err()
                    .println("%s the key of %s on %s"
                            .formatted(
                                    draft.stage() == Stage.EMPTY ? "deriving" : "going on with",
                                    circuit,
                                    device.info().name()));
            Derivation.run(folder.sourceKey(circuit, progress), draft, math, progress);
        }
    }
}
