package io.sealgrid.client.security;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ObjectArrays;
import io.sealgrid.proofs.InvalidInputException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.ignite.IgniteSystemProperties;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.lifecycle.LifecycleBean;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a member keeps strangers out.
 *
 * @param credentials what it shows and trusts, if it uses TLS
 * @param insecure whether a node may listen beyond loopback without TLS
 */
public record Security(Optional<Credentials> credentials, boolean insecure) {
    public static final Security LOOPBACK = new Security(Optional.empty(), false);
    public static final Security INSECURE = new Security(Optional.empty(), true);

    private static final Logger LOG = LoggerFactory.getLogger(Security.class);
    private static final String EVERY_INTERFACE = "0.0.0.0";

    public static Security tls(Credentials credentials) {
        return new Security(Optional.of(credentials), false);
    }

    /** Sets what no XML may undo. Ignite opens both connectors by default, and neither would use the farm's TLS. */
    public IgniteConfiguration applyTo(IgniteConfiguration config) {
        credentials.ifPresent(own -> useTls(own, config));
        return config.setPeerClassLoadingEnabled(false)
                .setConnectorConfiguration(null)
                .setClientConnectorConfiguration(null)
                .setClassLoader(ListedClasses.loader());
    }

    /** Refuses a node's configuration if it would let other hosts in unchecked, unless that is asked for. */
    public void checkExposure(IgniteConfiguration config) {
        if (config.getSslContextFactory() != null) {
            return;
        }
        boundHosts(config).stream()
                .filter(Security::isBeyondLoopback)
                .findFirst()
                .ifPresent(host -> {
                    if (!insecure) {
                        throw new InvalidInputException(
                                ("will not listen on %s without TLS, since whoever reaches a node can run code as it: give"
                                                + " --tls DIR (see 'sealgrid certs --help'), or --insecure on a network that"
                                                + " you trust")
                                        .formatted(host));
                    }
                    LOG.warn("members are not authenticated: anyone who can reach {} can run code on this host", host);
                });
    }

    private static void useTls(Credentials own, IgniteConfiguration config) {
        // A member that joins again has not watched the file since it left.
        own.followRevocations();
        LifecycleBean[] ofXml = requireNonNullElse(config.getLifecycleBeans(), new LifecycleBean[0]);
        config.setSslContextFactory(new TlsContextFactory(own))
                .setLifecycleBeans(ObjectArrays.concat(ofXml, new RevocationWatch(own)));
    }

    /** Each SPI's own address wins over the property or variable IGNITE_LOCAL_HOST, and that over localHost. */
    private static List<String> boundHosts(IgniteConfiguration config) {
        String shared = or(
                IgniteSystemProperties.getString(IgniteSystemProperties.IGNITE_LOCAL_HOST),
                or(config.getLocalHost(), EVERY_INTERFACE));
        List<String> hosts = new ArrayList<>();
        hosts.add(or(config.getDiscoverySpi() instanceof TcpDiscoverySpi spi ? spi.getLocalAddress() : null, shared));
        hosts.add(or(
                config.getCommunicationSpi() instanceof TcpCommunicationSpi spi ? spi.getLocalAddress() : null,
                shared));
        return hosts;
    }

    private static String or(@Nullable String host, String fallback) {
        return host == null || host.isEmpty() ? fallback : host;
    }

    private static boolean isBeyondLoopback(String host) {
        InetSocketAddress address = new InetSocketAddress(host, 0);
        return address.isUnresolved() || !address.getAddress().isLoopbackAddress();
    }
}
