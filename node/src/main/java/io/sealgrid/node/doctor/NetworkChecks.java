package io.sealgrid.node.doctor;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.security.Credentials;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A node's addresses and certificate. */
public final class NetworkChecks {
    private static final Duration SOON = Duration.ofDays(30);

    private NetworkChecks() {}

    /** Binds the address for a moment. {@code mayExpose} allows more than loopback. */
    public static Finding address(String option, HostAndPort address, boolean mayExpose) {
        String name = option + " " + address;
        try {
            InetAddress host = InetAddress.getByName(address.getHost());
            if (!host.isLoopbackAddress() && !mayExpose) {
                return Finding.fail(
                        name + " lies beyond loopback, and there is no TLS",
                        "give --tls DIR; see 'sealgrid certs --help'");
            } else if (!host.isLoopbackAddress()
                    && !host.isAnyLocalAddress()
                    && NetworkInterface.getByInetAddress(host) == null) {
                return Finding.fail(name + " is no address of this host", "choose one that 'ip address' shows");
            }
            try (ServerSocket socket = new ServerSocket()) {
                socket.bind(new InetSocketAddress(host, address.getPort()));
            }
            return Finding.ok(name + " is free");
        } catch (UnknownHostException unknown) {
            return Finding.fail(name + " does not resolve", "give an IP address, or mend the name");
        } catch (IOException taken) {
            return Finding.warn(
                    "%s cannot be bound: %s".formatted(name, taken.getMessage()),
                    "unless a running node has it, choose another port; 'ss -ltnp' shows who does");
        }
    }

    /** {@code listen} is this node's own host. */
    public static List<Finding> peers(List<HostAndPort> peers, String listen) {
        List<Finding> findings = new ArrayList<>();
        for (HostAndPort peer : peers) {
            InetSocketAddress other = new InetSocketAddress(peer.getHost(), 0);
            if (other.isUnresolved()) {
                findings.add(
                        Finding.warn("the peer %s does not resolve".formatted(peer), "mend the name in --cluster"));
            } else if (!other.getAddress().isLoopbackAddress() && isLoopback(listen)) {
                findings.add(Finding.fail(
                        "a node on loopback cannot join the peer " + peer,
                        "give --listen an address that the other hosts reach"));
            }
        }
        return findings;
    }

    public static List<Finding> certificate(Path folder, Instant now) throws IOException {
        Credentials credentials = Credentials.read(folder);
        Instant expiry = credentials.expiry();
        Path key = folder.resolve(Credentials.KEY);
        List<Finding> findings = new ArrayList<>();
        findings.add(
                expiry.isBefore(now.plus(SOON))
                        ? Finding.warn(
                                "the certificate expires at " + expiry, "make another with 'sealgrid certs issue'")
                        : Finding.ok("the certificate is valid until " + expiry));
        credentials
                .revocationProblem()
                .ifPresent(problem -> findings.add(Finding.warn(problem, "copy it from the CA's folder again")));
        if (Files.getPosixFilePermissions(key).contains(PosixFilePermission.OTHERS_READ)) {
            findings.add(Finding.warn("other users may read " + key + ", and so join the farm", "chmod o-r that file"));
        }
        return findings;
    }

    private static boolean isLoopback(String host) {
        InetSocketAddress address = new InetSocketAddress(host, 0);
        return !address.isUnresolved() && address.getAddress().isLoopbackAddress();
    }
}
