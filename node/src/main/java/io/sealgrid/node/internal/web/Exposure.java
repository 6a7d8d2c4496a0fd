package io.sealgrid.node.internal.web;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.sealgrid.client.security.Pem;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/**
 * Where a console listens, and what guards it there.
 *
 * @param login without one, nobody can act
 * @param https the server's key, under an empty password
 * @param behindProxy whether a proxy encrypts, and decides who may look
 */
public record Exposure(HostAndPort address, Optional<Login> login, Optional<KeyStore> https, boolean behindProxy) {
    public Exposure {
        if (!behindProxy && !isLoopback(address) && (login.isEmpty() || https.isEmpty())) {
            throw new InvalidInputException(
                    ("%s is beyond loopback, so the console needs --token-file, --https-cert and --https-key;"
                                    + " or --behind-proxy, if a proxy does the login and HTTPS")
                            .formatted(address));
        }
    }

    /** From PEM files, the first of which may hold a chain. */
    public static KeyStore httpsKey(Path certificate, Path key) throws IOException {
        List<X509Certificate> chain = Pem.certificates(certificate);
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry(
                    "console", Pem.keyOf(chain.getFirst(), key), new char[0], chain.toArray(X509Certificate[]::new));
            return store;
        } catch (GeneralSecurityException failure) {
            throw new InvalidInputException("cannot serve HTTPS with " + key + ": " + failure.getMessage(), failure);
        }
    }

    public String url() {
        return (https.isPresent() ? "https://" : "http://") + address + "/";
    }

    boolean lookingNeedsLogin() {
        return !behindProxy && !isLoopback(address);
    }

    /** Another site can point a name of its own at loopback, and would then be let read as this one. */
    boolean isOwnName(String host) {
        return behindProxy
                || host.equalsIgnoreCase("localhost")
                || host.equalsIgnoreCase(address.getHost())
                || InetAddresses.isUriInetAddress(host)
                || lookingNeedsLogin();
    }

    private static boolean isLoopback(HostAndPort address) {
        try {
            return InetAddress.getByName(address.getHost()).isLoopbackAddress();
        } catch (UnknownHostException unknown) {
            throw new InvalidInputException("cannot listen on %s: there is no such host".formatted(address), unknown);
        }
    }
}
