package io.sealgrid.client.security;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A member's certificate and key, and the CAs that it trusts. The files are named as in a Kubernetes TLS secret. */
public final class Credentials {
    public static final String AUTHORITIES = "ca.crt";
    public static final String CERTIFICATE = "tls.crt";
    public static final String KEY = "tls.key";

    /** The one file that may be absent, and that a running member rereads. */
    public static final String REVOCATIONS = "ca.crl";

    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);

    private final X509Certificate[] chain;
    private final PrivateKey key;
    private final Revocations revocations;
    private final PeerCheck trust;

    private Credentials(X509Certificate[] chain, PrivateKey key, FarmTrust trust, Revocations revocations) {
        this.chain = chain;
        this.key = key;
        this.revocations = revocations;
        this.trust = new PeerCheck(trust, revocations);
    }

    /** Reads a member's folder, and refuses what the farm would refuse: a peer's TLS alert says far less. */
    public static Credentials read(Path folder) {
        Path file = folder.resolve(CERTIFICATE);
        List<X509Certificate> chain = Pem.certificates(file);
        PrivateKey key = Pem.keyOf(chain.getFirst(), folder.resolve(KEY));
        List<X509Certificate> authorities = Pem.certificates(folder.resolve(AUTHORITIES));
        List<X509Certificate> signers =
                Stream.concat(authorities.stream(), chain.stream().skip(1)).toList();
        Credentials credentials = new Credentials(
                chain.toArray(X509Certificate[]::new),
                key,
                new FarmTrust(authorities),
                new Revocations(folder.resolve(REVOCATIONS), signers));
        try {
            credentials.trust.checkClientTrusted(credentials.chain, "UNKNOWN");
        } catch (CertificateException refused) {
            throw new InvalidInputException(file + ": " + refused.getMessage(), refused);
        }
        return credentials;
    }

    /** When peers begin to refuse this member's new connections. */
    public Instant expiry() {
        return Certificates.end(chain[0]);
    }

    /** What is wrong with the CRL file, if anything. It stops nothing. */
    public Optional<String> revocationProblem() {
        return revocations.problem();
    }

    /** Rereads the CRL file, and cuts the connections of those that it now names. */
    void followRevocations() {
        if (revocations.reread()) {
            revocations.whyRevoked(List.of(chain)).ifPresent(why -> LOG.error("this member's own certificate {}", why));
            trust.cutRevoked();
        }
    }

    KeyManager[] keyManagers() throws GeneralSecurityException, IOException {
        // The store never leaves memory, so it needs no password, nor the slow key derivation of PKCS #12.
        char[] password = {};
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("member", key, password, chain);
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password);
        return factory.getKeyManagers();
    }

    TrustManager[] trustManagers() {
        return new TrustManager[] {trust};
    }
}
