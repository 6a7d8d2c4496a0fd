package io.sealgrid.client.security;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import javax.security.auth.x500.X500Principal;

/** The JDK's check of a chain against the farm's CAs alone, with its refusals put into plain words. */
final class FarmTrust implements X509TrustManager {
    private final List<X509Certificate> authorities;
    private final X509TrustManager pkix;

    FarmTrust(List<X509Certificate> authorities) {
        this.authorities = authorities;
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("ca" + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            pkix = (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException missing) {
            throw new IllegalStateException("this JVM cannot check certificates", missing);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        try {
            pkix.checkClientTrusted(chain, authType);
        } catch (CertificateException refused) {
            throw explain(chain, refused);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        try {
            pkix.checkServerTrusted(chain, authType);
        } catch (CertificateException refused) {
            throw explain(chain, refused);
        }
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return pkix.getAcceptedIssuers();
    }

    private CertificateException explain(X509Certificate[] chain, CertificateException refused) {
        X500Principal issuer = chain[chain.length - 1].getIssuerX500Principal();
        boolean known = authorities.stream()
                .anyMatch(authority -> authority.getSubjectX500Principal().equals(issuer));
        String why = known
                ? Certificates.whyOutOfDate(chain[0])
                        .orElse("is refused: "
                                + Throwables.getRootCause(refused).getMessage())
                : "is from another CA, %s, while %s has %s"
                        .formatted(
                                Certificates.name(issuer),
                                Credentials.AUTHORITIES,
                                authorities.stream().map(Certificates::name).collect(joining(" and ")));
        return new CertificateException("the certificate %s %s".formatted(Certificates.name(chain[0]), why), refused);
    }
}
