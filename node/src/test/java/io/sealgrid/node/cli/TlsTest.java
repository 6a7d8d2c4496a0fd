package io.sealgrid.node.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.FarmException;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Security;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.PlainTlsClient;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.ignite.Ignite;
import org.apache.ignite.Ignition;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A farm of two nodes with TLS, and those who want to join it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TlsTest {
    private static final List<Node> NODES = new ArrayList<>();
    private static final HostAndPort ADDRESS = TestFarm.freeAddress();

    @TempDir
    static Path folder;

    private static TestCertificates farmCa;
    private static TestCertificates otherCa;
    private static Path job;

    @BeforeAll
    static void startFarm() {
        farmCa = new TestCertificates(folder.resolve("farm"));
        otherCa = new TestCertificates(folder.resolve("other"));
        job = ReferenceFiles.writeJob("sealed-2KiB", folder);
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        for (HostAndPort listen : List.of(ADDRESS, TestFarm.freeAddress())) {
            ClusterSettings settings = settings(ADDRESS).with(tls(farmCa.issue("node" + NODES.size())));
            NODES.add(Node.start(TestFarm.plan(
                    () -> Membership.node(settings, Optional.of(listen)),
                    (circuit, _) -> TestFarm.hollowKey(circuit),
                    TestFarm::randomBlinding,
                    new ForgingDevice("GPU-" + NODES.size(), 4))));
        }
    }

    @AfterAll
    static void stopFarm() {
        NODES.reversed().forEach(Node::close);
    }

    @Test
    void anApplicationWithACertificateUsesBothNodes() {
        try (ProofClient client = builder().tls(farmCa.issue("application")).connect()) {
            assertThat(client.submit(TestFarm.sector("sealed-2KiB-ni")).join().partitions())
                    .extracting(PartitionReport::device)
                    .contains("GPU-0", "GPU-1");
        }
    }

    @Test
    void aNodeThatJoinsAgainStillUsesTls() throws InterruptedException {
        HostAndPort listen = TestFarm.freeAddress();
        Security security = tls(farmCa.issue("returning"));
        try (Membership node = Membership.node(settings(ADDRESS).with(security), Optional.of(listen))) {
            Ignite first = node.ignite();

            node.rejoin(List.of(ADDRESS));
            TestFarm.await(() -> !node.ignite().equals(first));

            assertThat(node.ignite().cluster().forServers().nodes()).hasSize(NODES.size() + 1);
            assertThatThrownBy(() -> Member.client(settings(listen))).hasMessageContaining("wants a certificate");
        }
    }

    @Test
    void aClientWithoutACertificateIsToldToGiveOne() {
        assertFails(prove(), ExitCode.FAILED, "the node at " + ADDRESS + " wants a certificate", "--tls");
        assertThatThrownBy(builder()::connect).isInstanceOf(FarmException.class).hasMessageContaining("tls(dir)");
    }

    @Test
    void aClientWhoseCertificateIsOutOfDateIsToldTheDate() {
        Path expired = farmCa.issue("expired", -3);

        assertFails(prove("--tls", expired), ExitCode.BAD_INPUT, "tls.crt: the certificate \"expired\" expired at 20");
        assertFails(prove("--tls", farmCa.issue("early", 2)), ExitCode.BAD_INPUT, "is not valid before 20", "clock");
        assertThatThrownBy(builder().tls(expired)::connect).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void aClientOfAnotherCaIsToldSoWhateverItTrusts() throws IOException {
        Path stranger = otherCa.issue("stranger");
        Path farmRoot = folder.resolve("farm/ca/ca.crt");
        assertFails(prove("--tls", stranger), ExitCode.FAILED, "is not trusted", "\"node0\" is from another CA");

        Files.writeString(stranger.resolve("ca.crt"), Files.readString(farmRoot), APPEND);
        assertFails(prove("--tls", stranger), ExitCode.FAILED, "refused this member's certificate", "lacks the CA");

        Files.copy(farmRoot, stranger.resolve("ca.crt"), REPLACE_EXISTING);
        assertFails(prove("--tls", stranger), ExitCode.BAD_INPUT, "\"stranger\" is from another CA");
    }

    @Test
    void aNodeThatIsRefusedStartsNoFarmOfItsOwn() {
        for (Security security : List.of(Security.LOOPBACK, tls(otherCa.issue("node")))) {
            assertThatThrownBy(() -> Member.node(settings(ADDRESS).with(security), Optional.of(TestFarm.freeAddress())))
                    .isInstanceOf(ClusterException.class)
                    .hasMessageStartingWith("cannot join the farm: the node at " + ADDRESS);
        }
    }

    @Test
    void aNodeWithoutTlsStaysOnLoopback() {
        HostAndPort own = TestFarm.freeAddress();
        HostAndPort everywhere = HostAndPort.fromParts("0.0.0.0", own.getPort());

        assertThatThrownBy(() ->
                        Member.node(settings(own), Optional.of(everywhere)).close())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("will not listen on 0.0.0.0 without TLS");
    }

    @Test
    void aClientWithACertificateNeverFallsBackToPlainText() {
        HostAndPort plain = TestFarm.freeAddress();
        ClusterSettings client = settings(plain).with(tls(farmCa.issue("careful")));

        try (Member _ = Member.node(settings(plain), Optional.of(plain))) {
            assertThatThrownBy(() -> Member.client(client)).hasMessageContaining(plain + " does not use TLS");
        }
    }

    /** The client's own checks are a courtesy. These are the node's. */
    @ParameterizedTest
    @ValueSource(strings = {"discovery", "communication"})
    void eachPortItselfLetsInOnlyAValidCertificateOfTheFarm(String name) throws Exception {
        TcpCommunicationSpi communication = (TcpCommunicationSpi)
                Ignition.ignite(NODES.getFirst().instanceName()).configuration().getCommunicationSpi();
        boolean greets = name.equals("communication");
        int port = greets ? communication.boundPort() : ADDRESS.getPort();
        PlainTlsClient client = new PlainTlsClient(port, greets, folder.resolve("farm/ca/ca.crt"));
        Optional<Path> valid = Optional.of(farmCa.issue("valid-" + name));

        assertThat(client.isLetIn("TLSv1.3", valid)).isTrue();
        assertThat(client.isLetIn("TLSv1.2", valid)).isFalse();
        assertThat(client.isLetIn("TLSv1.3", Optional.empty())).isFalse();
        assertThat(client.isLetIn("TLSv1.3", Optional.of(farmCa.issue("expired-" + name, -3))))
                .isFalse();
        assertThat(client.isLetIn("TLSv1.3", Optional.of(otherCa.issue("other-" + name))))
                .isFalse();
    }

    private static ClusterSettings settings(HostAndPort peer) {
        return new ClusterSettings(Optional.empty(), List.of(peer));
    }

    private static Security tls(Path member) {
        return Security.tls(Credentials.read(member));
    }

    private static ProofClient.Builder builder() {
        return ProofClient.builder(folder).testParams(true).cluster(ADDRESS.toString());
    }

    private static Run prove(Object... options) {
        return Run.of(Stream.concat(
                        Stream.of("prove", job, "--params", folder, "--test-params", "--cluster", ADDRESS),
                        Stream.of(options))
                .toArray());
    }

    private static void assertFails(Run run, int status, String... named) {
        assertThat(run.err()).hasLineCount(1).contains(named);
        assertThat(run.status()).isEqualTo(status);
    }
}
