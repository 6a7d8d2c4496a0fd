package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The calls whose results the miner lacks. {@code ID.call} is a request as it came, and {@code ID.result} a {@link
 * CallResult}, which replaces it. Each is whole or absent. The caller has locked the folder. Thread-safe.
 */
final class CallFolder {
    private static final Logger LOG = LoggerFactory.getLogger(CallFolder.class);
    private static final String PART = "part";

    private final Path folder;
    private final long mark;

    /** Drops what a kill has left half written. */
    CallFolder(Path folder, String workerName) throws IOException {
        this.folder = Files.createDirectories(folder).toRealPath();
        mark = Hashing.sha256()
                .hashString(workerName + " " + this.folder, UTF_8)
                .asLong();
        for (Path file : MoreFiles.listFiles(this.folder)) {
            if (MoreFiles.getFileExtension(file).equals(PART)) {
                Files.delete(file);
            }
        }
    }

    /**
     * Its second half names this worker and folder, so that a call is known as ours even if its file is lost. Lotus shows a call,
     * and aborts it, by the first four bytes.
     */
    UUID newId() {
        return new UUID(UUID.randomUUID().getMostSignificantBits(), mark);
    }

    boolean hasIssued(UUID id) {
        return id.getLeastSignificantBits() == mark;
    }

    /** The oldest first. */
    List<UUID> stored() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .flatMap(file -> JobCall.uuid(MoreFiles.getNameWithoutExtension(file)).stream())
                    .distinct()
                    .toList();
        }
    }

    Path request(UUID id) {
        return folder.resolve(id + ".call");
    }

    /** It lies beside the folder, which is empty when there are no calls. */
    Path ownerFile() {
        return folder.resolveSibling(folder.getFileName() + ".miner");
    }

    /** Where a file of that call grows until {@link #commit}. */
    Path part(UUID id) {
        return folder.resolve(id + "." + PART);
    }

    /** Puts the part in the place of the target, so that it outlives a loss of power. */
    void commit(Path part, Path target) throws IOException {
        try (FileChannel file = FileChannel.open(part, WRITE)) {
            file.force(true);
        }
        Files.move(part, target, ATOMIC_MOVE);
        try (FileChannel names = FileChannel.open(folder, READ)) {
            names.force(true);
        }
    }

    void write(Path target, ByteSource content) throws IOException {
        Path part = target.resolveSibling(target.getFileName() + "." + PART);
        try {
            content.copyTo(MoreFiles.asByteSink(part));
            commit(part, target);
        } finally {
            discard(part);
        }
    }

    boolean hasRoomFor(long bytes) {
        return folder.toFile().getUsableSpace() > bytes;
    }

    Optional<CallResult> readResult(UUID id) throws IOException {
        return Files.exists(result(id))
                ? Optional.of(JsonRpc.JSON.readValue(result(id).toFile(), CallResult.class))
                : Optional.empty();
    }

    void writeResult(UUID id, CallResult result) throws IOException {
        write(result(id), ByteSource.wrap(JsonRpc.JSON.writeValueAsBytes(result)));
        discard(request(id));
    }

    /** A file that stays is done and delivered again after a restart, which the miner ignores. */
    void remove(UUID id) {
        discard(request(id));
        discard(result(id));
    }

    static void discard(Path file) {
        if (!file.toFile().delete() && Files.exists(file)) {
            LOG.warn("cannot delete {}", file);
        }
    }

    /** The cause and remedy, for a message that has named this folder. */
    String explain(IOException failure) {
        return FileFailures.within(folder, failure);
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    private Path result(UUID id) {
        return folder.resolve(id + ".result");
    }
}
