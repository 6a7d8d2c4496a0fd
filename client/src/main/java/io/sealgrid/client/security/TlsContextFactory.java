package io.sealgrid.client.security;

import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.apache.ignite.ssl.AbstractSslContextFactory;

/** Gives Ignite TLS 1.3 with a member's credentials. Ignite then demands a certificate on both of its ports. */
final class TlsContextFactory extends AbstractSslContextFactory {
    private static final long serialVersionUID = 1L;

    private final transient Credentials credentials;

    TlsContextFactory(Credentials credentials) {
        this.credentials = credentials;
        setProtocols("TLSv1.3");
    }

    @Override
    protected void checkParameters() {
        // Credentials are checked when they are read.
    }

    @Override
    protected KeyManager[] createKeyManagers() throws SSLException {
        try {
            return credentials.keyManagers();
        } catch (GeneralSecurityException | IOException failure) {
            throw new SSLException(failure);
        }
    }

    @Override
    protected TrustManager[] createTrustManagers() {
        return credentials.trustManagers();
    }
}
