package io.sealgrid.proofs.params;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParameterFolderTest {
    private static final CircuitId SMALL = CircuitId.parse("porep-2KiB");

    @TempDir
    Path folder;

    /**
     * The digest is that of parameters.json in github.com/filecoin-project/rust-fil-proofs, commit 87348a7:
     * {@code jq -r 'to_entries[] | "\(.key) \(.value.cid) \(.value.digest) \(.value.sector_size)"' | grep -v update-poseidon
     * | LC_ALL=C sort | sha256sum}.
     */
    @Test
    void theTableIsThatOfFilecoinsParametersJson() {
        String table = CircuitId.all().stream()
                .flatMap(circuit -> Stream.of(
                                OfficialFiles.of(circuit).params(),
                                OfficialFiles.of(circuit).vk())
                        .map(file -> "%s %s %s %d\n"
                                .formatted(
                                        file.name(),
                                        file.cid(),
                                        file.digest(),
                                        circuit.size().bytes())))
                .sorted()
                .collect(Collectors.joining());
        assertThat(Hashing.sha256().hashString(table, UTF_8))
                .hasToString("fd3d2a427a3fce87f691f378bfb014a8c8e4caf5ef3c999a062066ee5b70a602");
    }

    @ParameterizedTest
    @MethodSource("io.sealgrid.proofs.circuits.CircuitId#all")
    void findsEachCircuitsKeyUnderTheReferencesName(CircuitId circuit) {
        Path file = ReferenceFiles.writeVerifyingKey(circuit.toString(), folder);
        assertThat(new ParameterFolder(folder, true).vkFile(circuit)).isEqualTo(file);
        // Checking the 25,000 points of a full Window PoSt takes seconds.
        if (file.toFile().length() < 100_000) {
            VerifyingKey key = new ParameterFolder(folder, true).verifyingKey(circuit);
            assertThat(file).hasBinaryContent(key.toBytes());
            assertThat(key.gammaG2())
                    .isEqualTo(
                            Group.G2.generator().times(TestKey.fromLabel("test").gamma()));
        }
    }

    @Test
    void knowsTheSizeOfAParamsFile() {
        assertThat(ParameterFolder.paramsBytes(SMALL.compile()))
                .isEqualTo(ReferenceFiles.circuitAnswer("porep-2KiB")
                        .required("params_bytes")
                        .asLong());
    }

    @Test
    void refusesATestKeyUnlessAllowed() {
        Path file = ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        assertThatThrownBy(() -> new ParameterFolder(folder, false).verifyingKey(SMALL))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(
                        file.toString(), OfficialFiles.of(SMALL).vk().digest(), "--test-params");
    }

    @Test
    void namesAMissingFile() {
        ParameterFolder empty = new ParameterFolder(folder.resolve("absent"), true);
        assertThat(empty.hasProvingKey(SMALL)).isFalse();
        assertThatThrownBy(() -> empty.verifyingKey(SMALL))
                .hasMessageContainingAll(empty.vkFile(SMALL).toString(), "missing");
        assertThatThrownBy(() -> empty.requireProvingKey(SMALL))
                .hasMessageContainingAll(empty.paramsFile(SMALL).toString(), "missing");
        assertThatThrownBy(() -> empty.provingKey(SMALL, Placement.FIRST_TOUCH, Progress.NONE))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(empty.paramsFile(SMALL).toString(), "missing");
    }
}
