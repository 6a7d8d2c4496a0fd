package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SelfTestCommandTest {
    private static final CircuitId WINDOW = CircuitId.parse("window-2KiB");

    private final ForgingDevice first = new ForgingDevice("GPU-0", 1);
    private final ForgingDevice second = new ForgingDevice("GPU-1", 1);

    @TempDir
    Path params;

    @BeforeEach
    void copyParameters() throws IOException {
        ParameterFolder real = new ParameterFolder(RealParameters.folder(WINDOW.toString()), true);
        for (Path file : List.of(real.paramsFile(WINDOW), real.vkFile(WINDOW))) {
            Files.createSymbolicLink(params.resolve(file.getFileName()), file);
        }
    }

    @Test
    void aBadCardAndABadFileAreEachNamedAndHideNothingElse() throws IOException {
        first.onPartition(ForgingDevice.Partition::proveWrongly);
        ReferenceFiles.writeVerifyingKey("winning-2KiB", params);
        Files.writeString(new ParameterFolder(params, true).paramsFile(CircuitId.parse("winning-2KiB")), "cut");

        Run run = selfTest("--params=" + params, "--test-params");

        assertThat(run.out())
                .containsPattern("FAIL winning-2KiB: the parameters load .*cut short")
                .containsPattern("FAIL GPU-0: a partition of window-2KiB .*does not verify")
                .containsPattern("ok   window-2KiB: the parameters load \\([0-9.]+ s\\)")
                .containsPattern("ok   GPU-1: a partition of window-2KiB is proved and verifies \\([0-9.]+ s\\)")
                .endsWith("0 of 2 circuits passed on every device\n1 of 2 devices passed\n");
        assertThat(run.status()).isOne();
        assertThat(second.events())
                .doesNotContain("prover closed after its SRS")
                .endsWith("device closed");
    }

    @Test
    void theHostsFolderAndCircuitsAreNotTriedUnasked() {
        Run run = Run.on(
                _ -> {
                    throw new DeviceException("no driver");
                },
                Map.of("SEALGRID_PARAMS", "absent", "SEALGRID_CIRCUITS", "porep-2KiB"),
                "selftest");

        assertThat(run.err()).as("it gets as far as the cards").isEqualTo("sealgrid: no driver\n");
    }

    @Test
    void aFolderWithoutParametersIsRefusedBeforeAnyTest() {
        Run run = selfTest("--params=" + params.resolve("absent"));

        assertThat(run.err()).contains("absent has no .params file");
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
    }

    private Run selfTest(String... options) {
        return Run.on(
                _ -> List.of(first, second),
                Map.of(),
                Stream.concat(Stream.of("selftest"), Stream.of(options)).toArray());
    }
}
