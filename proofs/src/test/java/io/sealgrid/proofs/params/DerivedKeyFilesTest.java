package io.sealgrid.proofs.params;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.derived.DerivedDraft;
import io.sealgrid.proofs.internal.derived.DerivedFile;
import io.sealgrid.proofs.internal.derived.KeyOrigin;
import io.sealgrid.proofs.internal.derived.Stage;
import io.sealgrid.proofs.internal.derived.UnusableKeyException;
import io.sealgrid.proofs.internal.keys.KeyChoice;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The file of a derived key, whose points are here just random bytes. */
class DerivedKeyFilesTest {
    private static final Circuit CIRCUIT = SmallKeys.bitsOfInputs(1, 4);

    private final ProvingKey source = SmallKeys.arbitraryKey(CIRCUIT, 1);

    @TempDir
    Path folder;

    private KeyFiles files;
    private Path path;

    @BeforeEach
    void write() {
        files = SmallKeys.files(folder, "", "", true);
        files.write(source, Progress.NONE);
        path = folder.resolve("derived/small.derived");
        writeDerived(files.origin(CIRCUIT, source.srs().vk()));
    }

    @AfterEach
    void close() {
        source.close();
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void eachSectionComesFromItsFile(boolean derived, boolean withB1) {
        KeyLayout layout = new KeyLayout(CIRCUIT, derived, withB1);
        try (ProvingKey key = load(new KeyChoice(Optional.of(path).filter(_ -> derived), withB1))) {
            assertThat(KeyLayout.of(key)).isEqualTo(layout);
            for (Section section : layout.sections()) {
                MemorySegment expected = derived && DerivedFile.SECTIONS.contains(section)
                        ? MemorySegment.ofArray(bytesOf(CIRCUIT, section))
                        : source.srs().points(section);
                assertThat(key.srs().points(section).mismatch(expected)).isEqualTo(-1);
            }
        }
    }

    @Test
    void anyChangedByteIsNoticed() throws IOException {
        byte[] sound = Files.readAllBytes(path);
        for (int at = 0; at < sound.length; at += at < 520 ? 3 : 97) {
            byte[] damaged = sound.clone();
            damaged[at] ^= (byte) (1 << at % 8);
            Files.write(path, damaged);
            assertRefused("");
        }
    }

    @Test
    void aFileOfAnotherLengthKindOrVersionIsRefused() throws IOException {
        byte[] sound = Files.readAllBytes(path);
        Files.write(path, Arrays.copyOf(sound, sound.length - 1));
        assertRefused("bytes, not " + sound.length);
        Files.write(path, new byte[0]);
        assertRefused("it is cut short");
        Files.write(path, new byte[sound.length]);
        assertRefused("another kind of file");
        Files.writeString(path, new String(sound, ISO_8859_1).replaceFirst("key 1", "key 2"), ISO_8859_1);
        assertRefused("not version 1");
        Files.delete(path);
        Files.createDirectory(path);
        assertRefused("not a regular file");
    }

    @Test
    void aKeyOfAnotherSourceOrCircuitIsRefused() {
        KeyOrigin own = files.origin(CIRCUIT, source.srs().vk());
        try (ProvingKey other = SmallKeys.arbitraryKey(CIRCUIT, 2)) {
            writeDerived(files.origin(CIRCUIT, other.srs().vk()));
        }
        assertRefused("it has vk-digest");
        writeDerived(new KeyOrigin(CIRCUIT, "0".repeat(32), own.vkDigest()));
        assertRefused("it has params-digest");
        writeDerived(new KeyOrigin(SmallKeys.bitsOfInputs(1, 5), own.paramsDigest(), own.vkDigest()));
        assertRefused("it has rows");
    }

    @Test
    void aDraftUnderTheFinalNameIsRefused() throws IOException {
        try (DerivedDraft draft = DerivedDraft.open(
                new DerivedFile(path, files.origin(CIRCUIT, source.srs().vk())), _ -> _ -> {})) {
            fill(draft, CIRCUIT);
        }
        Files.write(path, Files.readAllBytes(Path.of(path + ".part")));
        assertRefused("it is unfinished");
    }

    @ParameterizedTest
    @EnumSource(names = {"EMPTY", "BASIS", "C_TERMS", "B_TERMS"})
    void takingUpADraftCountsAllThatItReadsBack(Stage reached) {
        DerivedFile file =
                new DerivedFile(path, files.origin(CIRCUIT, source.srs().vk()));
        long saved = 0;
        try (DerivedDraft draft = DerivedDraft.open(file, _ -> _ -> {})) {
            if (reached != Stage.EMPTY) {
                saved += save(draft, CIRCUIT, Stage.BASIS, Section.H);
            }
            if (Stage.BASIS.isBefore(reached)) {
                saved += save(draft, CIRCUIT, reached, Section.L);
            }
        }
        AtomicLong announced = new AtomicLong();
        AtomicLong counted = new AtomicLong();

        try (DerivedDraft draft = DerivedDraft.open(file, bytes -> {
            announced.addAndGet(bytes);
            return counted::addAndGet;
        })) {
            assertThat(draft.stage()).isEqualTo(reached);
        }

        assertThat(List.of(announced.get(), counted.get())).containsOnly(saved);
    }

    @Test
    void everyChunkOfALargeFileIsMovedAndSummed() throws IOException {
        Circuit large = SmallKeys.bitsOfInputs(800, 250);
        DerivedFile file = writeDerived(new KeyOrigin(large, KeyOrigin.TEST, "vk"));
        KeyLayout layout = new KeyLayout(large, true, false);
        assertThat(layout.bytes(Section.H)).isGreaterThan(16 << 20);
        try (MemoryBlock block = MemoryBlock.allocate(layout.bytes())) {
            file.read(section -> layout.slice(block.segment(), section), _ -> {});
            for (Section section : DerivedFile.SECTIONS) {
                assertThat(layout.slice(block.segment(), section)
                                .mismatch(MemorySegment.ofArray(bytesOf(large, section))))
                        .isEqualTo(-1);
            }
        }
        file.check(_ -> {});
        byte[] bytes = Files.readAllBytes(path);
        // Files of version 1 stop opening if this changes.
        assertThat(new String(bytes, 0, 4096, ISO_8859_1)).contains("basis-checksum e528ad0f\n");
        bytes[17 << 20] ^= 1;
        Files.write(path, bytes);
        assertThatThrownBy(() -> file.check(_ -> {})).hasMessageContaining("basis-checksum");
    }

    private DerivedFile writeDerived(KeyOrigin origin) {
        DerivedFile file = new DerivedFile(path, origin);
        try (DerivedDraft draft = DerivedDraft.open(file, _ -> _ -> {})) {
            fill(draft, origin.circuit());
            draft.publish();
        }
        return file;
    }

    private static long save(DerivedDraft draft, Circuit circuit, Stage stage, Section section) {
        byte[] points = bytesOf(circuit, section);
        draft.save(stage, MemorySegment.ofArray(points));
        return points.length;
    }

    private static void fill(DerivedDraft draft, Circuit circuit) {
        save(draft, circuit, Stage.BASIS, Section.H);
        save(draft, circuit, Stage.B_TERMS, Section.L);
    }

    private static byte[] bytesOf(Circuit circuit, Section section) {
        byte[] bytes = new byte[(int) new KeyLayout(circuit, true, false).bytes(section)];
        new Random(section.toString().hashCode()).nextBytes(bytes);
        return bytes;
    }

    private ProvingKey load(KeyChoice choice) {
        return files.load(
                () -> CIRCUIT,
                choice,
                new HostMemory(folder),
                new Digests(folder),
                Placement.FIRST_TOUCH,
                Progress.NONE);
    }

    private void assertRefused(String reason) {
        assertThatThrownBy(() -> load(new KeyChoice(Optional.of(path), false)))
                .isInstanceOf(UnusableKeyException.class)
                .hasMessageContainingAll("cannot use the derived key " + path, reason);
    }
}
