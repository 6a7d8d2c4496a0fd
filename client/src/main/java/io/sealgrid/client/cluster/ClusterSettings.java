package io.sealgrid.client.cluster;

import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import io.sealgrid.client.security.Security;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.ignite.IgniteException;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.events.EventType;
import org.apache.ignite.internal.processors.cache.persistence.wal.reader.StandaloneNoopCommunicationSpi;
import org.apache.ignite.plugin.segmentation.SegmentationPolicy;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.isolated.IsolatedDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;

/**
 * Turns the Spring XML, and the addresses that override it, into the Ignite configuration of each kind of member.
 *
 * @param xml the file to load instead of the bundled {@code cluster-config/sealgrid.xml}
 * @param peers discovery addresses of nodes; if there are none, those of the XML hold
 */
public record ClusterSettings(Optional<Path> xml, List<HostAndPort> peers, Security security) {
    private static final String BEAN = "sealgrid";
    private static final int DEFAULT_PORT = TcpDiscoverySpi.DFLT_PORT;
    private static final int NO_PORT = -1;

    /** Without TLS, and so for loopback alone. */
    public ClusterSettings(Optional<Path> xml, List<HostAndPort> peers) {
        this(xml, peers, Security.LOOPBACK);
    }

    public ClusterSettings with(Security newSecurity) {
        return new ClusterSettings(xml, peers, newSecurity);
    }

    /** Reads {@code HOST:PORT} or {@code HOST}. */
    public static HostAndPort address(String text) {
        try {
            HostAndPort address = HostAndPort.fromString(text).withDefaultPort(DEFAULT_PORT);
            if (!address.getHost().isBlank() && address.getPort() > 1023) {
                return address;
            }
        } catch (IllegalArgumentException malformed) {
            throw new InvalidInputException("'%s' is not HOST:PORT".formatted(text), malformed);
        }
        throw new InvalidInputException("'%s' is not HOST:PORT with a port above 1023".formatted(text));
    }

    /** Refuses an XML file that no member could start with. It starts nothing. */
    public void check() {
        discovery(load());
    }

    ClusterSettings withPeers(List<HostAndPort> others) {
        return new ClusterSettings(xml, others, security);
    }

    IgniteConfiguration forNode(Optional<HostAndPort> listen) {
        IgniteConfiguration config = ProofCache.addTo(load());
        TcpDiscoverySpi discovery = discovery(config);
        List<String> addresses = new ArrayList<>(peerNames());
        // Ignite starts a new cluster only if the node finds its own address in the list.
        if (listen.isPresent()) {
            config.setLocalHost(listen.get().getHost());
            discovery.setLocalPort(listen.get().getPort()).setLocalPortRange(0);
            if (peers.isEmpty() && xml.isPresent()) {
                addresses(config).forEach(peer -> addresses.add(name(peer)));
            }
            addresses.add(listen.get().toString());
        } else if (!peers.isEmpty()) {
            addresses(config).forEach(peer -> addresses.add(name(peer)));
        }
        return findAt(addresses, config);
    }

    /** A cluster of one that opens no port, so that it neither joins a farm on this host nor is joined. */
    IgniteConfiguration forEmbeddedNode() {
        return ProofCache.addTo(load())
                .setConsistentId("embedded")
                .setDiscoverySpi(new IsolatedDiscoverySpi())
                .setCommunicationSpi(new StandaloneNoopCommunicationSpi());
    }

    /** A client opens no port. */
    IgniteConfiguration forClient() {
        IgniteConfiguration config = findAt(peerNames(), load()).setClientMode(true);
        discovery(config)
                .setJoinTimeout(2 * config.getFailureDetectionTimeout())
                .setClientReconnectDisabled(true);
        if (config.getCommunicationSpi() instanceof TcpCommunicationSpi communication) {
            communication.setLocalPort(NO_PORT);
            // Else a node that has lost its connection dials port 0 for half a minute, and holds back all replies.
            communication.setForceClientToServerConnections(true);
        }
        // Ignite binds outgoing sockets to localHost too, and one on loopback reaches no other host.
        if (addresses(config).stream()
                .anyMatch(peer -> !peer.isUnresolved() && !peer.getAddress().isLoopbackAddress())) {
            config.setLocalHost(null);
        }
        return config;
    }

    static List<InetSocketAddress> addresses(IgniteConfiguration config) {
        return List.copyOf(discovery(config).getIpFinder().getRegisteredAddresses());
    }

    static String name(InetSocketAddress address) {
        return HostAndPort.fromParts(address.getHostString(), address.getPort()).toString();
    }

    private List<String> peerNames() {
        return peers.stream().map(HostAndPort::toString).toList();
    }

    private static IgniteConfiguration findAt(List<String> addresses, IgniteConfiguration config) {
        if (!addresses.isEmpty()) {
            discovery(config).setIpFinder(new TcpDiscoveryVmIpFinder().setAddresses(addresses));
        }
        return config;
    }

    static TcpDiscoverySpi discovery(IgniteConfiguration config) {
        if (config.getDiscoverySpi() instanceof TcpDiscoverySpi discovery && discovery.getIpFinder() != null) {
            return discovery;
        }
        // Ignite would fall back to multicast.
        throw new InvalidInputException("the cluster configuration needs a TcpDiscoverySpi with an ipFinder");
    }

    /** A member that fails or is expelled never halts the JVM: its {@link Membership} starts another. */
    private IgniteConfiguration load() {
        return Versions.addTo(security.applyTo(readXml()))
                .setFailureHandler(new RejoinOnFailure())
                .setSegmentationPolicy(SegmentationPolicy.NOOP)
                .setIncludeEventTypes(EventType.EVT_NODE_SEGMENTED);
    }

    private IgniteConfiguration readXml() {
        if (xml.isEmpty()) {
            return Ignition.loadSpringBean(Resources.getResource(ClusterSettings.class, "sealgrid.xml"), BEAN);
        }
        Path file = xml.get();
        try (InputStream in = Files.newInputStream(file)) {
            // Spring would bury the cause.
            var _ = in.read();
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "cannot read the cluster configuration " + FileFailures.describe(file, failure), failure);
        }
        try {
            return Ignition.loadSpringBean(file.toUri().toURL(), BEAN);
        } catch (IgniteException | MalformedURLException | ClassCastException failure) {
            throw new InvalidInputException(
                    "%s does not define the IgniteConfiguration bean '%s': %s"
                            .formatted(
                                    file, BEAN, Throwables.getRootCause(failure).getMessage()),
                    failure);
        }
    }
}
