package io.sealgrid.client.security;

import io.sealgrid.proofs.Quoting;
import java.security.GeneralSecurityException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Optional;
import javax.security.auth.x500.X500Principal;

/** Words for certificates. */
public final class Certificates {
    private Certificates() {}

    /** The subject, quoted, since a peer may have chosen it. */
    public static String name(X509Certificate certificate) {
        return name(certificate.getSubjectX500Principal());
    }

    static String name(X500Principal principal) {
        return Quoting.quote(principal.getName().replaceFirst("^CN=", ""));
    }

    public static Instant end(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant();
    }

    /** Whether a CA's key signed the list, whatever uses its certificate allows that key. */
    public static boolean hasSigned(X509Certificate authority, X509CRL list) {
        try {
            list.verify(authority.getPublicKey());
            return true;
        } catch (GeneralSecurityException otherKey) {
            return false;
        }
    }

    /** Such as "expired at 2026-01-01T00:00:00Z", if the certificate is not valid now. */
    public static Optional<String> whyOutOfDate(X509Certificate certificate) {
        Instant now = Instant.now();
        Instant start = certificate.getNotBefore().toInstant();
        if (now.isAfter(end(certificate))) {
            return Optional.of("expired at " + end(certificate));
        }
        return now.isBefore(start)
                ? Optional.of("is not valid before %s; is this host's clock right?".formatted(start))
                : Optional.empty();
    }
}
