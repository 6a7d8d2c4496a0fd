package io.sealgrid.node.certs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.security.Pem;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFilesTest {
    @TempDir
    Path folder;

    @Test
    void aKeyReadsTheSameHoweverItWasSavedAndADamagedOneIsNamed() throws IOException {
        Path member = new TestCertificates(folder).issue("gpu1");
        Path file = member.resolve("tls.key");
        X509Certificate certificate =
                Pem.certificates(member.resolve("tls.crt")).getFirst();
        PrivateKey key = Pem.keyOf(certificate, file);
        String text = Files.readString(file);

        for (String saved : List.of(
                "\uFEFF" + text,
                text.replace("\n", "\r\n"),
                text.indent(4),
                text.replace("\n", " "),
                "Bag Attributes\n" + text,
                Files.readString(member.resolve("tls.crt")) + text)) {
            assertThat(Pem.keyOf(certificate, Files.writeString(file, saved))).isEqualTo(key);
        }
        for (String damaged : List.of(
                "", text.substring(0, 60), text.replace("\nM", "\n!"), text.replace("PRIVATE", "ENCRYPTED PRIVATE"))) {
            Files.writeString(file, damaged);
            assertThatThrownBy(() -> Pem.keyOf(certificate, file))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("tls.key is not an unencrypted PKCS #8 key");
        }
    }
}
