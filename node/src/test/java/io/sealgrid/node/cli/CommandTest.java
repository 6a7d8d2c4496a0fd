package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.internal.options.ByteSize;
import io.sealgrid.node.internal.prove.DemoCommand;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command where it needs no farm. */
class CommandTest {
    private static final ReferenceFiles.PartitionAnswer ANSWER =
            ReferenceFiles.jobAnswers("sealed-2KiB").getFirst();

    @TempDir
    Path folder;

    private Path job;

    @BeforeEach
    void writeFiles() {
        job = ReferenceFiles.writeJob("sealed-2KiB", folder);
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
    }

    @ParameterizedTest
    @CsvSource({
        "frobnicate, frobnicate",
        "params, subcommand",
        "prove, JOB",
        "circuit porep-3KiB, porep-2KiB",
        "witness job --miner f1abc, not a miner id",
        "node --device-memory 15, not a size",
        "node --witness-threads 0, not a number",
        "node --listen nowhere:x, HOST:PORT",
        "node --tls dir --insecure, does not go with --tls",
        "node --tls nowhere, nowhere/tls.crt: no such file",
        "prove job --tls dir, --tls needs --cluster",
        "node --http 127.0.0.1, is not HOST:PORT",
        "node --http :9470, is not HOST:PORT",
        "certs, subcommand",
        "prove job, FIL_PROOFS_PARAMETER_CACHE",
        "prove job --cluster 127.0.0.1:5000 --devices cpu, do not go with --cluster",
        "params generate porep-2KiB --params dir, --insecure-label"
    })
    void badUsageIsNamed(String line, String named) {
        assertBadInput(Run.of((Object[]) line.split(" ")), named);
    }

    @Test
    void circuitPrintsWhatFilecoinsLibrariesGive() throws IOException {
        assertThat(new ObjectMapper().readTree(Run.of("circuit", "porep-2KiB").out()))
                .isEqualTo(ReferenceFiles.circuitAnswer("porep-2KiB"));
    }

    @Test
    void witnessPrintsTheFingerprintOfTheChosenPartition() throws IOException {
        Run run = Run.of("witness", ReferenceFiles.writeJob("sealed-2KiB-ni", folder), "--partition", 12);

        assertThat(new ObjectMapper()
                        .readTree(run.out())
                        .required("witness_fingerprint")
                        .asText())
                .isEqualTo(ReferenceFiles.jobAnswers("sealed-2KiB-ni").get(12).witnessFingerprint());
        assertBadInput(Run.of("witness", job, "--partition", 1), "no partition 1");
    }

    @Test
    void witnessNamesADamagedPathAndItsRow() throws IOException {
        assertBadInput(Run.of("witness", DamagedJob.write(folder)), "partition 0, challenge 0: ", "path", "(row ");
    }

    @Test
    void verifyTakesHexAndRawProofs() throws IOException {
        Path hex = Files.writeString(folder.resolve("hex"), "0x" + ANSWER.proof() + "\r\n");
        Path raw = Files.write(folder.resolve("raw"), HexFormat.of().parseHex(ANSWER.proof()));
        Path powerShell = Files.writeString(folder.resolve("wide"), "\ufeff" + ANSWER.proof() + "\r\n", UTF_16LE);

        assertThat(verify(hex)).isEqualTo(new Run(0, "valid\n", "")).isEqualTo(verify(powerShell));
        assertThat(Run.in(Map.of("FIL_PROOFS_PARAMETER_CACHE", folder.toString()), "verify", job, raw, "--test-params"))
                .isEqualTo(new Run(0, "valid\n", ""));
    }

    @Test
    void verifyFailsOnEveryKindOfInvalidProof() throws IOException {
        Map<String, String> reasons = Map.of(
                ReferenceFiles.jobAnswers("sealed-2KiB-v1").getFirst().proof(),
                "does not prove",
                "00".repeat(192),
                "A of the proof",
                ANSWER.proof().repeat(2),
                "192 bytes, not 384");
        for (Map.Entry<String, String> proof : reasons.entrySet()) {
            Run run = verify(Files.writeString(folder.resolve("proof"), proof.getKey()));

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.out()).startsWith("invalid: ").contains(proof.getValue());
        }
    }

    @Test
    void textThatIsNoProofIsBadInput() throws IOException {
        assertBadInput(verify(Files.writeString(folder.resolve("proof"), "")), "proof is empty");
        assertBadInput(verify(Files.writeString(folder.resolve("proof"), "no node answers")), "holds no proof");
    }

    @Test
    void missingFilesAreNamed() {
        String params = ReferenceFiles.circuitAnswer("porep-2KiB")
                .required("params_file")
                .asText();

        assertBadInput(verify(folder.resolve("absent.hex")), "absent.hex");
        assertBadInput(Run.of("prove", job, folder.resolve("absent.json"), "--params", folder), "absent.json");
        assertBadInput(Run.of("prove", job, "--params", folder, "--test-params"), params);
        assertBadInput(Run.of("node", "--params", folder, "--test-params"), "no .params file");
        assertBadInput(Run.of("node", "--params", folder, "--circuits", "porep-2KiB"), params);
        assertBadInput(Run.of("bench", "porep-2KiB", job, "--trace", folder.resolve("absent/trace")), "absent/trace");
    }

    @Test
    void aWrongMinerIsNamed() {
        assertBadInput(Run.of("prove", job, "--params", folder, "--miner", "f01001"), "f01001", "--miner");
    }

    @Test
    void testKeysAreRefusedUnlessAllowed() throws IOException {
        Path proof = Files.writeString(folder.resolve("proof"), ANSWER.proof());

        assertBadInput(Run.of("prove", job, "--params", StandInParameters.folder()), "--test-params");
        assertBadInput(
                Run.of("node", "--params", StandInParameters.folder(), "--listen", TestFarm.freeAddress()),
                "--test-params");
        assertBadInput(Run.of("verify", job, proof, "--params", folder), "--test-params");
    }

    @Test
    void benchRefusesAJobOfAnotherCircuit() {
        assertBadInput(Run.of("bench", "porep-8MiB", job), "is a job of porep-2KiB");
    }

    @Test
    void aFileNameCannotForgeALogLine() {
        Run run = Run.of("witness", folder.resolve("x\nready\u001b[2J"));

        assertThat(run.err().lines()).singleElement().asString().contains("x?ready?[2J");
    }

    @Test
    void aFarmThatIsNotThereIsNamed() throws IOException {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + reserved.getLocalPort();

            assertThat(Run.of("prove", job, "--params", folder, "--test-params", "--cluster", address))
                    .isEqualTo(new Run(1, "", "sealgrid: no node answers at " + address + "\n"));
        }
    }

    @Test
    void aGpuThatIsNotThereNeverBecomesTheCpu() {
        Run run = Run.of("bench", "porep-2KiB", job, "--devices", "GPU-00000000-0000-0000-0000-000000000000");

        assertThat(run.status()).isNotZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("GPU").doesNotContain("using the CPU", "internal error");
    }

    @Test
    void selfTestFailsIfAnyCardDoesAndStillTestsTheOthers() {
        ForgingDevice broken = new ForgingDevice("GPU-forger", 3);
        broken.onSelfTest(ForgingDevice.Partition::proveWrongly);

        Run run = Run.on(_ -> List.of(broken, new ForgingDevice("GPU-sound", 3)), Map.of(), "selftest");

        assertThat(run.out())
                .contains("FAIL GPU-forger: proofs verify", "ok   GPU-sound: proofs verify", "1 of 2 devices passed");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void selfTestAsksForGpusAndSaysWhyThereAreNone() {
        Run run = Run.on(
                selection -> {
                    throw new DeviceException("no driver for " + selection);
                },
                Map.of(),
                "selftest");

        assertThat(run).isEqualTo(new Run(1, "", "sealgrid: no driver for all\n"));
    }

    @Test
    void theDemoKeepsItsParametersInTheUsersCache() {
        assertThat(DemoCommand.cacheFolder(Map.of("XDG_CACHE_HOME", "/cache", "HOME", "/home/op")))
                .hasToString("/cache/sealgrid/demo-params");
        assertThat(DemoCommand.cacheFolder(Map.of("XDG_CACHE_HOME", "relative", "HOME", "/home/op")))
                .hasToString("/home/op/.cache/sealgrid/demo-params");
    }

    @ParameterizedTest
    @CsvSource({"15GiB, 16106127360", "15g, 16106127360", "1.5 MiB, 1572864", "16GB, 16000000000", "1T, 1099511627776"})
    void readsSizes(String text, long bytes) {
        assertThat(ByteSize.parse(text).bytes()).isEqualTo(bytes);
    }

    private Run verify(Path proof) {
        return Run.of("verify", job, proof, "--params", folder, "--test-params");
    }

    private static void assertBadInput(Run run, String... named) {
        assertThat(run.err()).contains(named).doesNotContain("\tat ");
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
    }
}
