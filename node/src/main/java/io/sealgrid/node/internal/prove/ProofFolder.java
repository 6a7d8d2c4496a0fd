package io.sealgrid.node.internal.prove;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.sealgrid.node.internal.verify.BatchVerifier;
import io.sealgrid.node.internal.verify.JobVerifier;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The folder of {@code prove --out}. A job is done if its file there verifies, so nothing else has to be kept. */
final class ProofFolder {
    private static final String SUFFIX = ".proof";
    private static final String REPLACED = ".old";

    private final Path folder;
    private final ParameterFolder params;
    private final Optional<Aggregator> aggregator;
    private final Map<CircuitId, Verifier> verifiers = new HashMap<>();
    private final Map<String, Path> fileOfJob = new HashMap<>();

    /**
     * Creates the folder, and refuses one that cannot be written before any work is done.
     *
     * @param aggregator if the proof of a non-interactive sector is to be its aggregate
     */
    ProofFolder(Path folder, ParameterFolder params, Optional<Aggregator> aggregator) {
        this.aggregator = aggregator;
        this.folder = folder;
        this.params = params;
        try {
            if (!Files.isWritable(Files.createDirectories(folder))) {
                throw new InvalidInputException("cannot write to the folder " + folder);
            }
        } catch (IOException failure) {
            throw new InvalidInputException("cannot create the folder %s: %s".formatted(folder, failure), failure);
        }
    }

    static boolean isOwnName(String name) {
        return name.endsWith(SUFFIX) || name.endsWith(SUFFIX + REPLACED);
    }

    static Path fileOf(Path folder, Path job) {
        return folder.resolve(job.getFileName() + SUFFIX);
    }

    /** Gives a job its file, which no other job of this run may have. */
    Path reserve(ListedJob job) {
        Path source = Path.of(job.name());
        Path file = fileOf(
                folder,
                JobFiles.isStored(source) ? source : Path.of(stem(job.sector().get())));
        if (fileOfJob.containsValue(file)) {
            throw new InvalidInputException("%s: an earlier job's proof also goes to %s".formatted(job.name(), file));
        }
        fileOfJob.put(job.name(), file);
        return file;
    }

    boolean hasProof(ListedJob job) {
        if (!Files.exists(file(job))) {
            return false;
        }
        Verifier verifier = verifiers.computeIfAbsent(job.circuit(), id -> new Verifier(params.verifyingKey(id)));
        try {
            ProofJob sector = job.sector().get();
            byte[] proof = ProofFile.read(file(job));
            return aggregator
                    .flatMap(wanted -> BatchVerifier.batchOf(sector).map(batch -> wanted.verify(batch, proof)))
                    .orElseGet(() -> JobVerifier.fault(sector, proof, verifier).isEmpty());
        } catch (InvalidInputException notAProof) {
            return false;
        }
    }

    /** A file that was there may be the proof of an earlier job of the same name, so it is set aside. */
    Path write(ListedJob job, String hex) throws IOException {
        Path file = file(job);
        Path draft = folder.resolve(".sealgrid-" + UUID.randomUUID() + ".part");
        try {
            Files.writeString(draft, hex + "\n", CREATE_NEW, WRITE, SYNC);
            if (Files.exists(file)) {
                Files.move(file, Path.of(file + REPLACED), ATOMIC_MOVE);
            }
            return Files.move(draft, file, ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new IOException(
                    Quoting.printable("cannot write %s: %s; the proof is %s".formatted(file, failure, hex)), failure);
        } finally {
            draft.toFile().delete();
        }
    }

    private Path file(ListedJob job) {
        return requireNonNull(fileOfJob.get(job.name()));
    }

    private static String stem(ProofJob sector) {
        return sector.label().replace('/', '-');
    }
}
