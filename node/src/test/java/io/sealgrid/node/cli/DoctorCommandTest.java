package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.r1cs.Circuit;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorCommandTest {
    @TempDir
    Path folder;

    @Test
    void aHostThatCanServePassesWithItsWarnings() throws IOException {
        Path settings =
                Files.writeString(folder.resolve("conf"), "test-params = true\nparams = " + StandInParameters.folder());

        Run run = doctor("--settings", settings, "--json");

        JsonNode report = new ObjectMapper().readTree(run.out());
        assertThat(report.findValuesAsText("check").stream().distinct())
                .containsExactly(
                        "cpu",
                        "temp",
                        "devices",
                        "memory",
                        "huge-pages",
                        "limits",
                        "cache",
                        "params",
                        "derived",
                        "tls",
                        "network");
        assertThat(report.findValuesAsText("finding")).anyMatch(text -> text.contains("the chain rejects"));
        assertThat(report.required("ok").asBoolean()).isTrue();
        assertThat(run.status()).isZero();
    }

    @Test
    void everyFailureIsShownWithItsRemedy() {
        Run run = Run.on(
                _ -> {
                    throw new DeviceException("no driver");
                },
                Map.of(),
                "doctor",
                "--params",
                folder,
                "--circuits=porep-2KiB",
                "--tls",
                folder,
                "--config",
                folder.resolve("absent.xml"));

        assertThat(run.out())
                .containsPattern("FAIL devices: no driver\n +fix: .*nvidia-smi")
                .containsPattern("FAIL params: .*it is missing; .*\n +fix: .*params fetch")
                .containsPattern("FAIL tls: .*tls.crt.*\n +fix: .*certs issue")
                .containsPattern("FAIL network: .*absent.xml");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void checksCanBeSkippedButNotMisspelt() {
        assertThat(doctor().status()).isEqualTo(1);
        assertThat(doctor("--skip=params").status()).isZero();
        assertThat(doctor("--skip=parms").err()).contains("no check \"parms\"");
    }

    @Test
    void theCpuIsAWarningUnlessItIsAskedFor() {
        assertThat(Run.on(_ -> List.of(new CpuDevice()), Map.of(), "doctor").out())
                .contains("warn devices: a node would prove on the CPU");
        assertThat(Run.of("doctor", "--devices=cpu").out()).contains("ok   devices: cpu");
    }

    @Test
    void aSmallCardIsAWarningBesideAGoodOneAndAFailureAlone() {
        Run run = Run.on(
                _ -> List.of(new SmallCard(), new ForgingDevice("GPU-1", 3)),
                Map.of(),
                "doctor",
                "--circuits=porep-2KiB");

        assertThat(run.out())
                .contains(
                        "warn devices: GPU-0 (small, 1.0 GiB): too small for [porep-2KiB], so a node would quarantine it",
                        "ok   devices: GPU-1");
        assertThat(Run.on(_ -> List.of(new SmallCard()), Map.of(), "doctor", "--circuits=porep-2KiB")
                        .out())
                .contains("FAIL devices: GPU-0 (small, 1.0 GiB): too small for [porep-2KiB]");
    }

    @Test
    void aTakenPortIsOnlyAWarningSinceANodeMayBeRunning() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            Run run = doctor("--skip=params", "--listen", "127.0.0.1:" + taken.getLocalPort());

            assertThat(run.out()).contains("warn network: --listen 127.0.0.1:" + taken.getLocalPort());
            assertThat(run.status()).isZero();
        }
    }

    /** These are judged from the text and the host's own interfaces; nothing is bound or sent. */
    @Test
    void addressesThatANodeWouldRefuseFail() {
        assertThat(doctor("--listen=0.0.0.0").out()).containsPattern("FAIL network: .*there is no TLS");
        assertThat(doctor("--listen=203.0.113.1", "--insecure").out())
                .containsPattern("FAIL network: .*no address of this host");
        assertThat(doctor("--cluster=203.0.113.1").out()).contains("FAIL network: a node on loopback cannot join");
    }

    @Test
    void aCertificateNearItsEndAndAnOpenKeyAreWarnings() throws IOException {
        Path member = folder.resolve("member");
        Run.of("certs", "init", folder.resolve("ca"));
        Run.of("certs", "issue", "member", "--ca", folder.resolve("ca"), "--out", member, "--days=3");
        assertThat(doctor("--tls", member).out())
                .contains("warn tls: the certificate expires")
                .doesNotContain("other users");

        Files.setPosixFilePermissions(member.resolve("tls.key"), PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(doctor("--tls", member).out()).contains("warn tls: other users may read");
    }

    private static Run doctor(Object... options) {
        return Run.on(
                _ -> List.of(new ForgingDevice("GPU-0", 3)),
                Map.of(),
                Stream.concat(Stream.of("doctor"), Stream.of(options)).toArray());
    }

    private record SmallCard() implements Device {
        @Override
        public DeviceInfo info() {
            return new DeviceInfo("GPU-0", "small", 1L << 30, true);
        }

        @Override
        public void requireRoom(List<Circuit> circuits, ProverOptions options) {
            throw new DeviceException("too small for " + circuits);
        }

        @Override
        public Prover start(List<ProvingKey> keys, ProverOptions options) {
            throw new AssertionError("the doctor starts no prover");
        }

        @Override
        public void exponentiate(Group group, MemorySegment points, LongConsumer pointsDone) {
            throw new AssertionError("the doctor makes no key");
        }

        @Override
        public void close() {}
    }
}
