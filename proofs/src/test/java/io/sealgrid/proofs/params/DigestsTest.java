package io.sealgrid.proofs.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigestsTest {
    /** RFC 7693, appendix A. */
    private static final String DIGEST_OF_ABC = "ba80a53f981c4d0d6a2797b69f12f6e9";

    @TempDir
    Path folder;

    private int hashings;

    @Test
    void agreesWithB2sumAcrossBuffers() throws IOException {
        // yes sealgrid | head -c 2700000 | b2sum | cut -c1-32
        Path file = Files.writeString(folder.resolve("file"), "sealgrid\n".repeat(300_000));
        assertThat(digest(file))
                .isEqualTo("e4ac6e79c8d7ec3a5f72ed3be8626133")
                .isEqualTo(Digests.of(Files.readAllBytes(file)));
    }

    @Test
    void remembersUntilTheFileChangesEvenIfItsSizeAndTimeDoNot() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "abd");
        FileTime modified = Files.getLastModifiedTime(file);
        assertThat(digest(file)).isEqualTo(digest(file)).isNotEqualTo(DIGEST_OF_ABC);
        assertThat(hashings).isOne();
        Files.setLastModifiedTime(Files.writeString(file, "abc"), modified);
        assertThat(digest(file)).isEqualTo(DIGEST_OF_ABC);
    }

    @Test
    void ignoresARecordThatIsDamagedOrOfAnotherVersion() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "abc");
        digest(file);
        Path record;
        try (Stream<Path> records = Files.list(folder.resolve("records"))) {
            record = records.findFirst().orElseThrow();
        }
        String good = Files.readString(record);
        for (String bad :
                new String[] {"", good.substring(0, good.length() - 5), good.replace("digest 1", "digest 2")}) {
            Files.writeString(record, bad);
            assertThat(digest(file)).isEqualTo(DIGEST_OF_ABC);
        }
        assertThat(hashings).isEqualTo(4);
    }

    @Test
    void worksWhereNothingCanBeStored() throws IOException {
        Files.writeString(folder.resolve("records"), "a file in the folder's place");
        assertThat(digest(Files.writeString(folder.resolve("file"), "abc"))).isEqualTo(DIGEST_OF_ABC);
    }

    @Test
    void refusesAFileThatChangesMeanwhile() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "abc");
        assertThatThrownBy(() -> new Digests(folder.resolve("records")).of(file, FileStamp.of(file), () -> _ -> {
                    try {
                        Files.writeString(file, "abd");
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }))
                .hasMessageContaining("changed while");
    }

    private String digest(Path file) throws IOException {
        return new Digests(folder.resolve("records")).of(file, FileStamp.of(file), () -> {
            hashings++;
            return _ -> {};
        });
    }
}
