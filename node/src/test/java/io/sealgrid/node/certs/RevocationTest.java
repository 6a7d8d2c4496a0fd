package io.sealgrid.node.certs;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Knock;
import io.sealgrid.client.security.Pem;
import io.sealgrid.client.security.Security;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.ignite.Ignite;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The revoked members here never get the list, so it is the others that shut them out. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RevocationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    @TempDir
    Path folder;

    private final HostAndPort address = TestFarm.freeAddress();
    private TestCertificates ca;
    private Path honest;
    private Path thief;

    @BeforeEach
    void issue() {
        ca = new TestCertificates(folder);
        honest = ca.issue("honest");
        thief = ca.issue("thief");
    }

    @Test
    void aConnectedClientIsCutOffAndCannotResume() throws Exception {
        Credentials own = Credentials.read(honest);
        ClusterSettings settings = new ClusterSettings(Optional.empty(), List.of(address), Security.tls(own));
        try (Member _ = Member.node(settings, Optional.of(address));
                Member bystander = Member.client(settings(honest, address));
                Member client = Member.client(settings(thief, address))) {
            SSLContext sessions = contextOf(thief);
            ca.revoke(ca.issue("retired"));
            String older = Files.readString(folder.resolve("ca/ca.crl"));
            assertThat(isAnswered(client.ignite())).isTrue();
            assertThat(knock(sessions)).isEqualTo(new Knock.Answer.Open());

            ca.revoke(thief, honest);
            TestFarm.await(() -> knock(contextOf(thief)) instanceof Knock.Answer.Refused);

            assertThat(knock(sessions)).isInstanceOf(Knock.Answer.Refused.class);
            assertThat(isAnswered(client.ignite())).isFalse();
            assertThat(isAnswered(bystander.ignite())).isTrue();

            Files.writeString(honest.resolve("ca.crl"), older);
            TestFarm.await(() -> own.revocationProblem().orElse("").contains("is older"));
            assertThat(knock(contextOf(thief))).isInstanceOf(Knock.Answer.Refused.class);

            Files.delete(honest.resolve("ca.crl"));
            TestFarm.await(() -> own.revocationProblem()
                    .filter(why -> !why.contains("is older"))
                    .isPresent());

            assertThat(knock(contextOf(thief))).isInstanceOf(Knock.Answer.Refused.class);
            assertThat(knock(contextOf(honest))).isEqualTo(new Knock.Answer.Open());
        }
    }

    @Test
    void aConnectedNodeIsExpelledAndTheOthersStay() throws Exception {
        HostAndPort stolen = TestFarm.freeAddress();
        try (Member _ = Member.node(settings(thief, stolen), Optional.of(stolen));
                Member first = Member.node(settings(honest, stolen), Optional.of(address));
                Member second = Member.node(settings(honest, address), Optional.of(TestFarm.freeAddress()))) {
            assertThat(Survey.of(first.ignite(), PATIENCE)).hasSize(3);

            ca.revoke(thief, honest);
            TestFarm.await(() -> nodes(first) == 2 && nodes(second) == 2);

            assertThat(first.ignite().cluster().nodes())
                    .contains(second.ignite().cluster().localNode());
            assertThat(isAnswered(first.ignite())).isTrue();
        }
    }

    @Test
    void aRevokedNodeThatStillRunsHoldsUpNoJoin() throws IOException {
        HostAndPort stolen = TestFarm.freeAddress();
        ca.revoke(thief, honest);
        try (Member _ = Member.node(settings(thief, stolen), Optional.of(stolen))) {
            assertThatThrownBy(() -> Member.client(settings(honest, stolen)))
                    .hasMessageContaining(stolen + " is shut out: the certificate \"thief\" was revoked at 2");

            try (Member node = Member.node(settings(honest, stolen), Optional.of(address));
                    Member client = Member.client(settings(honest, stolen, address))) {
                assertThat(client.ignite().cluster().forServers().nodes())
                        .containsExactly(node.ignite().cluster().localNode());
            }
        }
    }

    @Test
    void anExpiredListStillCountsAndRefusesNobodyElse() throws Exception {
        X509Certificate authority =
                Pem.certificates(folder.resolve("ca/ca.crt")).getFirst();
        PrivateKey key = Pem.keyOf(authority, folder.resolve("ca/ca.key"));
        Date longAgo = Date.from(Instant.EPOCH);
        String list = PemFolder.pem(List.of(new JcaX509v2CRLBuilder(authority, longAgo)
                .setNextUpdate(longAgo)
                .addCRLEntry(
                        Pem.certificates(thief.resolve("tls.crt")).getFirst().getSerialNumber(), longAgo, 0)
                .build(new JcaContentSignerBuilder(Pem.signatureAlgorithm(key)).build(key))));

        assertThat(read(honest, list).revocationProblem()).get().asString().contains("ca.crl expired at 1970");
        assertThatThrownBy(() -> read(thief, list)).hasMessageContaining("was revoked at 1970");
    }

    @Test
    void aListThatIsDamagedOrForeignStopsNobody() throws IOException {
        ca.revoke(thief);
        String list = Files.readString(folder.resolve("ca/ca.crl"), US_ASCII);
        Path stranger = new TestCertificates(folder.resolve("other")).issue("stranger");

        assertThat(read(stranger, list).revocationProblem()).get().asString().contains("is not signed by a CA");
        for (int length = 0; length < list.strip().length() - "-----".length(); length += 7) {
            assertThat(read(honest, list.substring(0, length)).revocationProblem())
                    .get()
                    .asString()
                    .contains("is not a revocation list");
        }
    }

    @Test
    void aListSavedOnWindowsCounts() throws IOException {
        ca.revoke(thief);
        String list = "\uFEFF" + Files.readString(folder.resolve("ca/ca.crl")).replace("\n", "\r\n");

        assertThatThrownBy(() -> read(thief, list)).hasMessageContaining("\"thief\" was revoked");
    }

    private static Credentials read(Path member, String list) throws IOException {
        Files.writeString(member.resolve("ca.crl"), list);
        return Credentials.read(member);
    }

    private Knock.Answer knock(SSLContext tls) {
        return Knock.at(new InetSocketAddress(address.getHost(), address.getPort()), Optional.of(tls));
    }

    private static SSLContext contextOf(Path member) {
        return Security.tls(Credentials.read(member))
                .applyTo(new IgniteConfiguration())
                .getSslContextFactory()
                .create();
    }

    /** Whether every node runs a job for the member. One that is being cut off may see no node at all. */
    private static boolean isAnswered(Ignite member) throws InterruptedException {
        try {
            List<Survey.Entry> entries = Survey.of(member, PATIENCE);
            return !entries.isEmpty()
                    && entries.stream()
                            .allMatch(entry -> entry instanceof Survey.Entry.Unknown(var _, String why)
                                    && why.equals("has only just joined"));
        } catch (IllegalStateException stopped) {
            return false;
        }
    }

    private static int nodes(Member member) {
        return member.ignite().cluster().forServers().nodes().size();
    }

    private static ClusterSettings settings(Path member, HostAndPort... peers) {
        return new ClusterSettings(Optional.empty(), List.of(peers), Security.tls(Credentials.read(member)));
    }
}
