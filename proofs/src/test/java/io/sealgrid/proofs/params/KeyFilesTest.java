package io.sealgrid.proofs.params;

import static io.sealgrid.proofs.params.SmallKeys.arbitraryKey;
import static io.sealgrid.proofs.params.SmallKeys.bitsOfInputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.NotEnoughMemoryException;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.r1cs.Circuit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Uses a small circuit, whose sections still span several buffers, and arbitrary points. */
class KeyFilesTest {
    private static final Circuit CIRCUIT = bitsOfInputs(130, Long.SIZE);

    @TempDir
    Path folder;

    @TempDir
    Path host;

    private final ProvingKey key = arbitraryKey(CIRCUIT, 1);
    private final List<String> finishedStages = new ArrayList<>();

    @BeforeEach
    void writeTheKey() {
        testFiles().write(key, Progress.NONE);
    }

    @AfterEach
    void freeTheKey() {
        key.close();
    }

    @Test
    void aKeyComesBackAsItWasWritten() {
        try (ProvingKey loaded = load(testFiles(), CIRCUIT)) {
            assertThat(loaded.srs().vk()).isEqualTo(key.srs().vk());
            assertThat(loaded.srs().memory().mismatch(key.srs().memory())).isEqualTo(-1);
        }
        assertThat(finishedStages).containsExactly("loading small");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("key.params", "key.vk");
    }

    @Test
    void officialFilesAreHashedOnceAndAChangedOneIsRefused() throws IOException {
        KeyFiles official = SmallKeys.files(
                folder, digest(testFiles().params()), digest(testFiles().vk()), false);
        load(official, CIRCUIT).close();
        load(official, CIRCUIT).close();
        assertThat(finishedStages).containsExactly("checking the digest of small", "loading small", "loading small");

        changeByte(ParamsFormat.of(CIRCUIT).fileBytes() - 1);
        assertRefused(official, CIRCUIT, "its digest is " + digest(official.params()) + ", not the official");
        assertThatThrownBy(() -> official.checkWithDigest(() -> CIRCUIT, new Digests(host), Progress.NONE))
                .hasMessageContaining("not the official");
    }

    @ParameterizedTest
    @EnumSource
    void aBadPointIsNamedBySectionAndIndex(Section section) throws IOException {
        ParamsFormat format = ParamsFormat.of(CIRCUIT);
        changeByte(
                format.countPosition(section) + Integer.BYTES + format.layout().bytes(section) - 1);
        long last = format.layout().points(section) - 1;
        assertRefused(testFiles(), CIRCUIT, "section " + section + ": point " + last + " is not on the curve");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongCountIsNamed(Section section) throws IOException {
        changeByte(ParamsFormat.of(CIRCUIT).countPosition(section));
        assertRefused(testFiles(), CIRCUIT, "for another circuit: section " + section + " has");
    }

    @Test
    void anotherCircuitsFileIsRefused() {
        assertRefused(testFiles(), bitsOfInputs(2, Long.SIZE), "section ic has 131 points, not 3");
        assertThatThrownBy(() -> new ProvingKey(bitsOfInputs(2, Long.SIZE), key.srs()))
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void aFileCutAnywhereIsRefusedBeforeLoading() throws IOException {
        byte[] whole = Files.readAllBytes(testFiles().params());
        for (int length : new int[] {0, 100, 900, whole.length / 2, whole.length - 1}) {
            Files.write(testFiles().params(), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> testFiles().checkQuickly(() -> CIRCUIT))
                    .hasMessageContaining("cut short: it has " + length + " of " + whole.length + " bytes");
        }
    }

    @Test
    void aVerifyingKeyOfAnotherSetupIsRefused() throws IOException {
        try (ProvingKey other = arbitraryKey(CIRCUIT, 2)) {
            Files.write(testFiles().vk(), other.srs().vk().toBytes());
        }
        assertRefused(testFiles(), CIRCUIT, "come from different setups");
    }

    @Test
    void aSmallHostIsRefusedBeforeHashing() throws IOException {
        Files.writeString(Files.createDirectory(host.resolve("proc")).resolve("meminfo"), "MemAvailable: 1024 kB\n");
        assertThatThrownBy(() ->
                        load(SmallKeys.files(folder, "", digest(testFiles().vk()), false), CIRCUIT))
                .isInstanceOf(NotEnoughMemoryException.class)
                .hasMessageMatching("the SRS of small needs \\d.\\d MiB of memory, but .* only 1.0 MiB");
        assertThat(finishedStages).isEmpty();
    }

    @Test
    void writingReplacesItsOwnFilesButNotAnotherSetups() throws IOException {
        String before = digest(testFiles().params());
        changeByte(5000);
        testFiles().write(key, Progress.NONE);
        Files.delete(testFiles().vk());
        try (ProvingKey other = arbitraryKey(CIRCUIT, 2)) {
            assertThatThrownBy(() -> testFiles().write(other, Progress.NONE))
                    .hasMessageContainingAll("key.params", "another setup's parameters");
        }
        assertThat(digest(testFiles().params())).isEqualTo(before);
    }

    @Test
    void aWriteThatFailsHalfwayLeavesNothing() throws IOException {
        Files.delete(testFiles().params());
        Files.delete(testFiles().vk());
        assertThatThrownBy(() -> testFiles().write(key, (_, done, total) -> {
                    if (2 * done > total) {
                        throw new IllegalStateException("stopped");
                    }
                }))
                .hasMessage("stopped");
        assertThat(folder).isEmptyDirectory();
    }

    private void assertRefused(KeyFiles files, Circuit circuit, String reason) {
        assertThatThrownBy(() -> load(files, circuit))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(files.params().toString(), reason);
    }

    private ProvingKey load(KeyFiles files, Circuit circuit) {
        Progress progress = (stage, done, total) -> {
            if (done == total) {
                finishedStages.add(stage);
            }
        };
        return files.load(
                () -> circuit,
                new HostMemory(host),
                new Digests(host.resolve("digests")),
                Placement.FIRST_TOUCH,
                progress);
    }

    private KeyFiles testFiles() {
        return SmallKeys.files(folder, "", "", true);
    }

    private void changeByte(long position) throws IOException {
        byte[] bytes = Files.readAllBytes(testFiles().params());
        bytes[(int) position] ^= 1;
        Files.write(testFiles().params(), bytes);
    }

    private static String digest(Path file) throws IOException {
        return Digests.of(Files.readAllBytes(file));
    }
}
