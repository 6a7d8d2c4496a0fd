package io.sealgrid.client.security;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * Asks a discovery port whether it would let this member in. Ignite itself retries until its join timeout, and then
 * hides the cause.
 */
public final class Knock {
    private static final int PATIENCE_MILLIS = 3_000;
    private static final int TLS_ALERT = 21;

    /** As long as a TLS record's header, and neither that nor Ignite's greeting. */
    private static final byte[] NOT_TLS = "knock".getBytes(US_ASCII);

    /** What came of it. */
    public sealed interface Answer {
        /** Nothing speaks against joining. A node that is too busy to reply counts. */
        record Open() implements Answer {}

        /** Nothing listens. */
        record Absent() implements Answer {}

        /** The reason goes on from "the node at HOST:PORT". */
        record Refused(String reason) implements Answer {}

        /** What listens is no longer part of the farm. The reason is worded as a refusal's. */
        record Revoked(String reason) implements Answer {}
    }

    private Knock() {}

    /** A node that is stopping drops connections too, so a refusal counts only if it is repeated. */
    public static Answer at(InetSocketAddress address, Optional<SSLContext> tls) {
        Answer first = once(address, tls);
        return first instanceof Answer.Refused ? once(address, tls) : first;
    }

    private static Answer once(InetSocketAddress address, Optional<SSLContext> tls) {
        try {
            boolean wantsTls;
            try (Socket socket = connect(address)) {
                wantsTls = repliesWithAlert(socket);
            }
            if (tls.isEmpty()) {
                return wantsTls
                        ? new Answer.Refused("wants a certificate from the farm's CA, and none was given: use --tls"
                                + " DIR, or tls(dir) in the Java API")
                        : new Answer.Open();
            }
            if (!wantsTls) {
                return new Answer.Refused("does not use TLS: give --tls to all members, or to none");
            }
            try (Socket socket = connect(address)) {
                return handshake(socket, tls.get());
            }
        } catch (Silence slow) {
            return new Answer.Open();
        } catch (IOException unreachable) {
            return new Answer.Absent();
        }
    }

    private static Socket connect(InetSocketAddress address) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(address.getHostString(), address.getPort()), PATIENCE_MILLIS);
            socket.setSoTimeout(PATIENCE_MILLIS);
            return socket;
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /** Without TLS, Ignite hangs up on a wrong greeting. With it, the JDK sends an alert first. */
    private static boolean repliesWithAlert(Socket socket) throws Silence {
        try {
            socket.getOutputStream().write(NOT_TLS);
            return socket.getInputStream().read() == TLS_ALERT;
        } catch (SocketTimeoutException slow) {
            throw new Silence();
        } catch (IOException reset) {
            return false;
        }
    }

    private static Answer handshake(Socket plain, SSLContext tls) throws Silence {
        String host = plain.getInetAddress().getHostAddress();
        try (SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, host, plain.getPort(), true)) {
            socket.startHandshake();
            // In TLS 1.3 the server judges the client's certificate after the client has finished, so wait for it.
            socket.shutdownOutput();
            var _ = socket.getInputStream().read();
            return new Answer.Open();
        } catch (SocketTimeoutException slow) {
            throw new Silence();
        } catch (IOException failure) {
            if (failure.getCause() instanceof RevokedException revoked) {
                return new Answer.Revoked("is shut out: " + revoked.getMessage());
            }
            return new Answer.Refused(
                    failure.getCause() instanceof CertificateException untrusted
                            ? "is not trusted: " + untrusted.getMessage()
                            : "refused this member's certificate: its %s lacks the CA, or the certificate is revoked, or out of date by its clock (%s)"
                                    .formatted(Credentials.AUTHORITIES, failure.getMessage()));
        }
    }

    /** The port is open, but its owner does not reply in time. */
    private static final class Silence extends Exception {
        private static final long serialVersionUID = 1L;
    }
}
