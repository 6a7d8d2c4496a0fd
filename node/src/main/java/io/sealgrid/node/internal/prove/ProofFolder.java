package io.sealgrid.node.internal.prove;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.sealgrid.node.internal.verify.BatchVerifier;
import io.sealgrid.node.internal.verify.JobVerifier;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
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
    private final Map<Path, Path> fileOfJob = new HashMap<>();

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
                throw new InvalidInputException(
                        "cannot write to the folder " + FileFailures.describe(folder, new AccessDeniedException(null)));
            }
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "cannot create the folder " + FileFailures.describe(folder, failure), failure);
        }
    }

    static boolean isOwnName(String name) {
        return name.endsWith(SUFFIX) || name.endsWith(SUFFIX + REPLACED);
    }

    static Path fileOf(Path folder, Path job) {
        return inFolder(folder, job, SUFFIX);
    }

    /** Gives a job its file, which no other job of this run may have. A name that cannot be is refused unproved. */
    Path reserve(ListedJob job) {
        Path name = JobFiles.isStored(job.source())
                ? job.source()
                : Path.of(stem(job.sector().get()));
        Path file = fileOf(folder, name);
        if (fileOfJob.containsValue(file)) {
            throw new InvalidInputException("%s: an earlier job's proof also goes to %s".formatted(job.name(), file));
        }
        try {
            Files.size(file);
        } catch (NoSuchFileException _) {
            // The name is free.
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "%s: cannot write %s".formatted(job.name(), FileFailures.describe(file, failure)), failure);
        }
        fileOfJob.put(job.source(), file);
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
        Path writing = file;
        try {
            Files.writeString(draft, hex + "\n", CREATE_NEW, WRITE, SYNC);
            if (Files.exists(file)) {
                writing = inFolder(folder, file, REPLACED);
                Files.move(file, writing, ATOMIC_MOVE);
            }
            return Files.move(draft, file, ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new IOException(
                    "cannot write %s; the proof is %s".formatted(FileFailures.describe(writing, failure), hex),
                    failure);
        } finally {
            draft.toFile().delete();
        }
    }

    private Path file(ListedJob job) {
        return requireNonNull(fileOfJob.get(job.source()));
    }

    /** Through a URI, which keeps the bytes of a name that is not UTF-8. */
    private static Path inFolder(Path folder, Path namesake, String suffix) {
        String uri = namesake.toUri().toString().replaceFirst("/$", "");
        return folder.resolve(Path.of(URI.create(uri + suffix)).getFileName());
    }

    private static String stem(ProofJob sector) {
        return sector.label().replace('/', '-');
    }
}
