package io.sealgrid.client.security;

import com.google.common.collect.MapMaker;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.X509ExtendedTrustManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets in the holders of the farm's certificates, and remembers their connections, to cut them if one is revoked. Thread-safe. */
final class PeerCheck extends X509ExtendedTrustManager {
    private static final Logger LOG = LoggerFactory.getLogger(PeerCheck.class);

    private final FarmTrust trust;
    private final Revocations revocations;

    // Discovery uses sockets, and communication engines. Neither says when it closes, so the collector clears them.
    private final Map<Socket, List<X509Certificate>> sockets =
            new MapMaker().weakKeys().makeMap();
    private final Map<SSLEngine, List<X509Certificate>> engines =
            new MapMaker().weakKeys().makeMap();

    PeerCheck(FarmTrust trust, Revocations revocations) {
        this.trust = trust;
        this.revocations = revocations;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        forbidResuming(((SSLSocket) socket).getHandshakeSession());
        sockets.put(socket, List.of(chain));
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        forbidResuming(engine.getHandshakeSession());
        engines.put(engine, List.of(chain));
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        trust.checkClientTrusted(chain, authType);
        requireNotRevoked(chain);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        sockets.put(socket, List.of(chain));
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        engines.put(engine, List.of(chain));
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        trust.checkServerTrusted(chain, authType);
        requireNotRevoked(chain);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return trust.getAcceptedIssuers();
    }

    /** A connection is noted before it is checked, so one that the old list let in is always found here. */
    void cutRevoked() {
        sockets.forEach((socket, chain) -> {
            if (!socket.isClosed() && mustGo(chain)) {
                // Closing waits for a write, which the peer can hold up.
                Thread.startVirtualThread(() -> cut(socket));
            }
        });
        engines.forEach((engine, chain) -> {
            if (!engine.isInboundDone() && mustGo(chain)) {
                cut(engine);
            }
        });
    }

    private boolean mustGo(List<X509Certificate> chain) {
        return revocations
                .whyRevoked(chain)
                .map(why -> {
                    LOG.warn("cutting a connection: the certificate {} {}", Certificates.name(chain.getFirst()), why);
                    return true;
                })
                .orElse(false);
    }

    private void requireNotRevoked(X509Certificate[] chain) throws RevokedException {
        String why = revocations.whyRevoked(List.of(chain)).orElse(null);
        if (why != null) {
            throw new RevokedException("the certificate %s %s".formatted(Certificates.name(chain[0]), why));
        }
    }

    /** A resumed session shows no certificate, so its holder would come back unchecked. */
    private static void forbidResuming(SSLSession session) {
        session.invalidate();
    }

    private static void cut(Socket socket) {
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException alreadyGone) {
            LOG.debug("the connection had ended", alreadyGone);
        }
    }

    /** Nothing more passes either way. Ignite closes the channel when it next uses the engine. */
    private static void cut(SSLEngine engine) {
        engine.closeOutbound();
        try {
            engine.closeInbound();
        } catch (IOException closedAllTheSame) {
            LOG.debug("the peer had not said goodbye", closedAllTheSame);
        }
    }
}
