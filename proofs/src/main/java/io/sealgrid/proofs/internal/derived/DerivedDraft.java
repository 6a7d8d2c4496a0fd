package io.sealgrid.proofs.internal.derived;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.internal.derived.UnusableKeyException.FileWork;
import io.sealgrid.proofs.internal.files.Links;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * A derived key's file while it grows as {@code NAME.part}. Its header never claims more than is on the disk, so a later
 * run goes on from its stage. One thread may save a section while another reads the other.
 */
public final class DerivedDraft implements AutoCloseable {
    private final DerivedFile target;
    private final KeyOrigin origin;
    private final Path path;
    private final FileChannel file;
    private volatile Header header;

    private DerivedDraft(DerivedFile target, Path path, FileChannel file, LongFunction<LongConsumer> checking)
            throws IOException {
        this.target = target;
        this.path = path;
        this.file = file;
        origin = target.origin();
        if (file.tryLock() == null) {
            throw new IOException("another process is deriving it");
        }
        header = resume(checking);
        long needed = origin.fileBytes() - file.size();
        long free = Files.getFileStore(path).getUsableSpace();
        if (free < needed) {
            if (file.size() == 0) {
                Files.delete(path);
            }
            throw new IOException(
                    "%s is free there, but it needs %s; free some space, or choose another folder with --derived"
                            .formatted(Sizes.format(free), Sizes.format(needed)));
        }
    }

    /**
     * Creates the folder, and takes up what an earlier run has left, as far as it is sound.
     *
     * @param checking given the bytes that an earlier run has saved, if any, returns a counter for those read back
     * @throws UnusableKeyException if the rest does not fit on the disk, or cannot be written
     */
    public static DerivedDraft open(DerivedFile target, LongFunction<LongConsumer> checking) {
        return UnusableKeyException.naming("write", target.path(), () -> {
            if (Files.isDirectory(target.path())) {
                throw new IOException("it is a folder; move it away");
            }
            Files.createDirectories(target.path().toAbsolutePath().getParent());
            Links.requireTargetsFolder(target.path());
            Path path = Links.partOf(target.path());
            FileChannel file = FileChannel.open(path, CREATE, READ, WRITE);
            try {
                return new DerivedDraft(target, path, file, checking);
            } catch (IOException | RuntimeException failure) {
                file.close();
                throw failure;
            }
        });
    }

    public Stage stage() {
        return header.stage();
    }

    /** Stores the points that a stage has made: the basis, or else l. */
    public void save(Stage stage, MemorySegment points) {
        Section section = stage == Stage.BASIS ? Section.H : Section.L;
        checkArgument(points.byteSize() == origin.bytes(section), "wrong size");
        onFile(() -> {
            // An earlier l is about to be overwritten.
            commit(header.at(section == Section.H ? Stage.EMPTY : Stage.BASIS));
            int checksum = Chunks.write(file, origin.position(section), points);
            return commit(header.at(stage).withChecksum(section, checksum));
        });
    }

    public void read(Section section, MemorySegment points, LongConsumer bytesDone) {
        checkArgument(points.byteSize() == origin.bytes(section), "wrong size");
        onFile(() -> {
            header.requireChecksum(section, Chunks.read(file, origin.position(section), points, bytesDone));
            return points;
        });
    }

    /** Gives the file its name, once it has been checked against its source. */
    public void publish() {
        onFile(() -> {
            commit(header.at(Stage.CHECKED));
            return Files.move(path, Links.target(target.path()), ATOMIC_MOVE);
        });
    }

    public void discard() {
        onFile(() -> Files.deleteIfExists(path));
    }

    /** Leaves no empty file behind. */
    @Override
    public void close() {
        onFile(() -> {
            try (file) {
                return file.isOpen() && file.size() == 0 && Files.deleteIfExists(path);
            }
        });
    }

    private Header resume(LongFunction<LongConsumer> checking) throws IOException {
        Map<String, String> facts = origin.facts();
        Header sound = Header.empty(facts);
        try {
            Header found = Header.read(file, facts);
            if (!found.stage().isBefore(Stage.BASIS)) {
                boolean hasL = !found.stage().isBefore(Stage.C_TERMS);
                LongConsumer bytesDone = checking.apply(hasL ? target.pointBytes() : origin.bytes(Section.H));
                requireSound(found, Section.H, bytesDone);
                sound = found.at(Stage.BASIS);
                if (hasL) {
                    requireSound(found, Section.L, bytesDone);
                    sound = found;
                }
            }
        } catch (IOException emptyStaleOrDamaged) {
            // What is not sound is made again.
        }
        file.truncate(sound.stage() == Stage.EMPTY ? 0 : origin.fileBytes());
        return sound;
    }

    private void requireSound(Header found, Section section, LongConsumer bytesDone) throws IOException {
        found.requireChecksum(section, Chunks.scan(file, origin.position(section), origin.bytes(section), bytesDone));
    }

    private Header commit(Header next) throws IOException {
        file.force(true);
        next.write(file);
        file.force(true);
        header = next;
        return next;
    }

    private void onFile(FileWork<Object> work) {
        UnusableKeyException.naming("write", target.path(), work);
    }
}
