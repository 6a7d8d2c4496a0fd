package io.sealgrid.node.testing;

import io.sealgrid.client.security.Pem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Shows a certificate to a loopback port of a test's own node, without sealgrid's checks of it beforehand.
 *
 * @param greets whether the port speaks first to those it accepts; if not, it shows acceptance by sending no alert
 */
public record PlainTlsClient(int port, boolean greets, Path trusted) {
    public boolean isLetIn(String protocol, Optional<Path> member) throws IOException, GeneralSecurityException {
        KeyStore roots = KeyStore.getInstance("JKS");
        roots.load(null, null);
        roots.setCertificateEntry("ca", Pem.certificates(trusted).getFirst());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(member.stream().map(Shown::new).toArray(KeyManager[]::new), trust.getTrustManagers(), null);
        try (SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
            socket.setEnabledProtocols(new String[] {protocol});
            try {
                socket.startHandshake();
                if (!greets) {
                    socket.shutdownOutput();
                }
                return socket.getInputStream().read() >= 0 || !greets;
            } catch (SSLException | SocketException refused) {
                return false;
            }
        }
    }

    /** The JDK's key manager would hold back a certificate whose CA the server does not ask for. */
    private record Shown(Path folder) implements X509KeyManager {
        @Override
        public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return "member";
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return Pem.certificates(folder.resolve("tls.crt")).toArray(X509Certificate[]::new);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return Pem.keyOf(getCertificateChain(alias)[0], folder.resolve("tls.key"));
        }

        @Override
        public String[] getClientAliases(String type, Principal[] issuers) {
            return new String[] {"member"};
        }

        @Override
        public String[] getServerAliases(String type, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return null;
        }
    }
}
