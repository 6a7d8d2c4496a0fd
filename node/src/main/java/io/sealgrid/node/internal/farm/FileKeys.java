package io.sealgrid.node.internal.farm;

import io.sealgrid.kernels.Device;
import io.sealgrid.node.internal.srs.StallGuard;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.NodePlan.KeySource;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.internal.files.Links;
import io.sealgrid.proofs.internal.keys.KeyChoice;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads keys from a parameter folder, each with its derived key if there is a sound one. */
final class FileKeys implements KeySource {
    private static final Logger LOG = LoggerFactory.getLogger(FileKeys.class);

    private final ParameterFolder folder;
    private final Optional<Path> derivedFolder;
    private final boolean withB1;
    private final ProgressBar bar;
    private final StallGuard guard = new StallGuard(StallGuard.PATIENCE);

    FileKeys(ParameterFolder folder, Optional<Path> derivedFolder, boolean withB1, ProgressBar bar) {
        this.folder = folder;
        this.derivedFolder = derivedFolder;
        this.withB1 = withB1;
        this.bar = bar;
    }

    @Override
    public ProvingKey load(CircuitId circuit, List<Device> devices) {
        try {
            Optional<Path> file = derivedFolder
                    .map(derived -> folder.derivedPath(circuit, derived))
                    .filter(path -> !guard.run(path.toString(), () -> Links.isAbsent(path)));
            if (file.isPresent()) {
                ProvingKey key = read(circuit, file);
                LOG.info("{} uses the derived key {}", circuit, file.get());
                return key;
            }
        } catch (UncheckedIOException unusable) {
            bar.clear();
            LOG.warn(
                    "{}; proving without it, more slowly, until 'sealgrid params derive {}'",
                    unusable.getMessage(),
                    circuit);
        }
        return loadUnderived(circuit, devices);
    }

    @Override
    public ProvingKey loadUnderived(CircuitId circuit, List<Device> devices) {
        return read(circuit, Optional.empty());
    }

    @Override
    public Optional<VerifyingKey> verifyingKey(CircuitId circuit) {
        return Optional.of(guard.run(folder.vkFile(circuit).toString(), () -> folder.verifyingKey(circuit)));
    }

    private ProvingKey read(CircuitId circuit, Optional<Path> derivedFile) {
        return guard.run(
                folder.paramsFile(circuit)
                        + derivedFile.map(file -> " and " + file).orElse(""),
                progress -> folder.provingKey(
                        circuit, new KeyChoice(derivedFile, withB1), KeySources.placement(), progress),
                bar::update,
                ProvingKey::close);
    }
}
