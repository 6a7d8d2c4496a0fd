package io.sealgrid.node.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.security.Certificates;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Pem;
import io.sealgrid.node.certs.Authority;
import io.sealgrid.node.certs.Validity;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CertsCommandTest {
    private static final int CRL_SIGN = 6;

    @TempDir
    Path folder;

    private Path ca;
    private Path member;

    @BeforeEach
    void createAndIssue() {
        ca = folder.resolve("ca");
        member = folder.resolve("gpu1");
        assertThat(Run.of("certs", "init", ca, "--days", 1000).status()).isZero();
        assertThat(Run.of("certs", "issue", "gpu1", "--ca", ca, "--out", member).out())
                .startsWith(member + ": \"gpu1\", valid until ");
    }

    @Test
    void onlyTheOwnerCanReadAKey() throws IOException {
        assertThat(mode(ca.resolve("ca.key"))).isEqualTo("rw-------");
        assertThat(mode(member.resolve("tls.key"))).isEqualTo("rw-------");
        assertThat(mode(ca)).isEqualTo("rwx------");
    }

    @Test
    void aMemberGetsNeitherTheKeyNorThePowersOfTheCa() {
        assertThat(member.toFile().list()).containsExactlyInAnyOrder("ca.crt", "tls.crt", "tls.key");
        assertThat(certificate(member.resolve("tls.crt")).getBasicConstraints()).isEqualTo(-1);
    }

    @Test
    void aCertificateLastsItsDaysButNoLongerThanTheCa() {
        Path late = folder.resolve("late");
        Run.of("certs", "issue", "late", "--ca", ca, "--out", late, "--days", 2000);

        assertThat(Duration.between(Instant.now(), Credentials.read(member).expiry()))
                .isBetween(Duration.ofDays(729), Duration.ofDays(730));
        assertThat(Credentials.read(late).expiry()).isEqualTo(Certificates.end(certificate(ca.resolve("ca.crt"))));
    }

    @Test
    void nothingIsEverReplaced() throws IOException {
        String caKey = Files.readString(ca.resolve("ca.key"));
        String memberKey = Files.readString(member.resolve("tls.key"));

        assertRefused(Run.of("certs", "init", ca), "ca.key exists");
        assertRefused(Run.of("certs", "init", member), "ca.crt exists");
        assertRefused(Run.of("certs", "issue", "gpu1", "--ca", ca, "--out", member), "tls.key exists");
        assertRefused(Run.of("certs", "issue", "gpu1", "--ca", ca, "--out", ca), "ca.crt exists");

        assertThat(ca.resolve("ca.key")).hasContent(caKey);
        assertThat(member.resolve("tls.key")).hasContent(memberKey);
        assertThat(ca.toFile().list()).hasSize(2);
        assertThat(member.toFile().list()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a,O=b", "../up", "two\nlines"})
    void aNameThatCouldMeanSomethingElseIsRefused(String name) {
        Path out = folder.resolve("out");

        assertRefused(Run.of("certs", "issue", name, "--ca", ca, "--out", out), "is not a name");
        assertThat(out).doesNotExist();
    }

    @Test
    void onlyALiveCaWithItsKeyIssues() throws IOException {
        Path old = folder.resolve("old");
        Authority.create(old, new Validity(Instant.EPOCH, Instant.EPOCH.plusSeconds(60)));
        Path out = folder.resolve("out");

        assertRefused(Run.of("certs", "issue", "a", "--ca", old, "--out", out), "expired at 1970-01-01T00:01:00Z");
        assertRefused(Run.of("certs", "issue", "a", "--ca", member, "--out", out), "ca.key: no such file");
    }

    @ParameterizedTest
    @CsvSource({
        "ca/ca.key, tls.key, is not the key of the certificate \"gpu1\"",
        "ca/ca.crt, tls.key, is not an unencrypted PKCS #8 key",
        "ca/ca.key, tls.crt, is not a certificate",
        "ca/ca.key, ca.crt, is not a certificate"
    })
    void aWrongFileInAMembersFolderIsNamed(String source, String target, String why) throws IOException {
        Files.copy(folder.resolve(source), member.resolve(target), REPLACE_EXISTING);

        assertThatThrownBy(() -> Credentials.read(member))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(member.resolve(target) + " " + why);
    }

    @Test
    void theListKeepsEveryRevocationAndGoesToNewMembers() throws IOException {
        Path second = folder.resolve("gpu2");
        Path third = folder.resolve("gpu3");
        Run.of("certs", "issue", "gpu2", "--ca", ca, "--out", second);

        assertThat(revoke(member).out()).startsWith("\"gpu1\" is revoked: copy " + ca.resolve("ca.crl"));
        assertThat(revoke(second.resolve("tls.crt")).status()).isZero();
        assertThat(revoke(member).out()).contains("already revoked");
        Run.of("certs", "issue", "gpu3", "--ca", ca, "--out", third);

        assertThat(Pem.revocationLists(third.resolve("ca.crl")))
                .singleElement()
                .matches(list -> list.isRevoked(certificate(member.resolve("tls.crt"))))
                .matches(list -> list.isRevoked(certificate(second.resolve("tls.crt"))))
                .matches(list -> list.getRevokedCertificates().size() == 2);
        assertThat(Credentials.read(third).revocationProblem()).isEmpty();
        assertThat(ca.toFile().list()).containsExactlyInAnyOrder("ca.crt", "ca.key", "ca.crl");
        assertThat(certificate(ca.resolve("ca.crt")).getKeyUsage()[CRL_SIGN]).isTrue();
    }

    @Test
    void aRevocationThatWouldDoNothingOrLoseOthersIsRefused() throws IOException {
        Path stranger = new TestCertificates(folder.resolve("other")).issue("stranger");
        assertRefused(revoke(stranger), "\"stranger\" is not from the CA");
        assertRefused(revoke(ca.resolve("ca.crt")), "the CA's own");
        assertRefused(revoke(member.resolve("tls.key")), "is not a certificate");
        assertThat(ca.resolve("ca.crl")).doesNotExist();

        Files.writeString(ca.resolve("ca.crl"), "cut short");
        assertRefused(revoke(member), "ca.crl is not a revocation list");
        assertThat(ca.resolve("ca.crl")).hasContent("cut short");

        Files.createFile(ca.resolve("ca.crl.part"));
        assertRefused(revoke(member), "another 'certs revoke'");
    }

    private Run revoke(Path certificate) {
        return Run.of("certs", "revoke", certificate, "--ca", ca);
    }

    private static void assertRefused(Run run, String... named) {
        assertThat(run.status()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.err()).hasLineCount(1).contains(named);
    }

    private static X509Certificate certificate(Path file) {
        return Pem.certificates(file).getFirst();
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
