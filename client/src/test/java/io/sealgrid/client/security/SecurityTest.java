package io.sealgrid.client.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import java.util.List;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.ssl.SslContextFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These look at configurations alone, and open no socket. */
class SecurityTest {
    static List<IgniteConfiguration> exposed() {
        TcpCommunicationSpi communication = new TcpCommunicationSpi();
        communication.setLocalAddress("192.0.2.1");
        return List.of(
                new IgniteConfiguration(),
                on("0.0.0.0"),
                on("::"),
                on("192.0.2.1"),
                on("127.0.0.1").setDiscoverySpi(new TcpDiscoverySpi().setLocalAddress("192.0.2.1")),
                on("127.0.0.1").setCommunicationSpi(communication));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("exposed")
    void listeningBeyondLoopbackNeedsTlsOrInsecure(IgniteConfiguration config) {
        assertThatThrownBy(() -> Security.LOOPBACK.checkExposure(config))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("without TLS", "--tls", "--insecure");

        assertThatCode(() -> Security.INSECURE.checkExposure(config)).doesNotThrowAnyException();
        config.setSslContextFactory(new SslContextFactory());
        assertThatCode(() -> Security.LOOPBACK.checkExposure(config)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "127.0.0.2", "::1", "localhost"})
    void loopbackNeedsNeither(String host) {
        assertThatCode(() -> Security.LOOPBACK.checkExposure(on(host))).doesNotThrowAnyException();
    }

    @Test
    void ignitesOwnOverrideOfTheHostIsSeen() {
        System.setProperty("IGNITE_LOCAL_HOST", "192.0.2.1");
        try {
            assertThatThrownBy(() -> Security.LOOPBACK.checkExposure(on("127.0.0.1")))
                    .hasMessageContaining("192.0.2.1");
        } finally {
            System.clearProperty("IGNITE_LOCAL_HOST");
        }
    }

    @Test
    void noConfigurationCanOpenAConnectorOrLoadAPeersClasses() {
        IgniteConfiguration config =
                Security.INSECURE.applyTo(new IgniteConfiguration().setPeerClassLoadingEnabled(true));

        assertThat(config.isPeerClassLoadingEnabled()).isFalse();
        assertThat(config.getConnectorConfiguration()).isNull();
        assertThat(config.getClientConnectorConfiguration()).isNull();
    }

    private static IgniteConfiguration on(String host) {
        return new IgniteConfiguration().setLocalHost(host);
    }
}
