package io.sealgrid.node.testing;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.sealgrid.client.security.Pem;
import io.sealgrid.node.certs.Authority;
import io.sealgrid.node.certs.Validity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** A new CA in a folder, which issues members' folders beside it. */
public final class TestCertificates {
    private final Path folder;
    private final Authority authority;

    public TestCertificates(Path folder) {
        this.folder = folder;
        try {
            authority = Authority.create(folder.resolve("ca"), Validity.days(10));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Path issue(String name) {
        return issue(name, Validity.days(5));
    }

    /** A certificate that holds for one day, which begins so many days from now. */
    public Path issue(String name, int startDay) {
        Instant start = Instant.now().plus(Duration.ofDays(startDay));
        return issue(name, new Validity(start, start.plus(Duration.ofDays(1))));
    }

    /** Revokes the certificate in a member's folder, and hands the list to some members. */
    public void revoke(Path member, Path... told) throws IOException {
        authority.revoke(Pem.certificates(member.resolve("tls.crt")).getFirst());
        for (Path other : told) {
            Files.copy(folder.resolve("ca/ca.crl"), other.resolve("ca.crl"), REPLACE_EXISTING);
        }
    }

    private Path issue(String name, Validity validity) {
        try {
            authority.issue(name, folder.resolve(name), validity);
            return folder.resolve(name);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
