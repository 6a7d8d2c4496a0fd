package io.sealgrid.proofs.internal.derived;

import io.sealgrid.proofs.groth16.Section;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * Where the key of an origin should be. The file has a {@link Header}, then the basis and l as they lie in memory. Every
 * call throws {@link UnusableKeyException} unless it is that key.
 */
public record DerivedFile(Path path, KeyOrigin origin) {
    /** Those that it replaces. */
    public static final List<Section> SECTIONS = List.of(Section.H, Section.L);

    private interface Reading {
        int checksumOf(FileChannel file, Section section) throws IOException;
    }

    public long pointBytes() {
        return origin.fileBytes() - Header.BYTES;
    }

    /** Reads only the header. */
    public void checkQuickly() {
        readSections(List.of(), (_, _) -> 0);
    }

    public void check(LongConsumer bytesDone) {
        readSections(
                SECTIONS,
                (file, section) -> Chunks.scan(file, origin.position(section), origin.bytes(section), bytesDone));
    }

    public void read(Function<Section, MemorySegment> targets, LongConsumer bytesDone) {
        readSections(
                SECTIONS,
                (file, section) -> Chunks.read(file, origin.position(section), targets.apply(section), bytesDone));
    }

    private void readSections(List<Section> sections, Reading reading) {
        UnusableKeyException.naming("use", path, () -> {
            if (Files.exists(path) && !Files.isRegularFile(path)) {
                throw new IOException("it is not a regular file");
            }
            try (FileChannel file = FileChannel.open(path)) {
                Header header = Header.read(file, origin.facts());
                if (header.stage() != Stage.CHECKED) {
                    throw new IOException("it is unfinished");
                } else if (file.size() != origin.fileBytes()) {
                    throw new IOException("it has %d bytes, not %d".formatted(file.size(), origin.fileBytes()));
                }
                for (Section section : sections) {
                    header.requireChecksum(section, reading.checksumOf(file, section));
                }
                return header;
            }
        });
    }
}
