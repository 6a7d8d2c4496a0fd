package io.sealgrid.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only builds configurations; nothing here opens a socket. */
class ClusterSettingsTest {
    private static final Path SHIPPED = Path.of("..", "cluster-config", "sealgrid.xml");

    @TempDir
    Path folder;

    @Test
    void byDefaultNodesAndClientsKeepToLoopbackAndOfferNothingElse() {
        for (IgniteConfiguration config : List.of(peers().forNode(Optional.empty()), peers().forClient())) {
            assertThat(config.getLocalHost()).isEqualTo("127.0.0.1");
            assertThat(addresses(config)).hasSize(10).allMatch(address -> address.startsWith("127.0.0.1:4750"));
            assertThat(config.getConnectorConfiguration()).isNull();
            assertThat(config.getClientConnectorConfiguration()).isNull();
            assertThat(config.isPeerClassLoadingEnabled()).isFalse();
        }
    }

    @Test
    void aNodeLooksForItsPeersAndItselfAlone() {
        IgniteConfiguration config =
                peers("127.0.0.3:5001").forNode(Optional.of(ClusterSettings.address("127.0.0.2:5000")));

        assertThat(config.getLocalHost()).isEqualTo("127.0.0.2");
        assertThat(((TcpDiscoverySpi) config.getDiscoverySpi()).getLocalPortRange())
                .isZero();
        assertThat(addresses(config)).containsExactlyInAnyOrder("127.0.0.2:5000", "127.0.0.3:5001");
    }

    @Test
    void aClientOfAnotherHostIsNotBoundToLoopback() {
        IgniteConfiguration config = peers("192.0.2.1").forClient();

        assertThat(addresses(config)).containsExactly("192.0.2.1:47500");
        assertThat(config.getLocalHost()).isNull();
    }

    @Test
    void anEditedFileReplacesTheBundledOne() throws IOException {
        ClusterSettings edited = file(Files.readString(SHIPPED).replace("127.0.0.1:47500..47509", "127.0.0.1:6000"));

        assertThat(addresses(edited.forClient())).containsExactly("127.0.0.1:6000");
        assertThat(addresses(edited.forNode(Optional.of(ClusterSettings.address("127.0.0.1:6001")))))
                .containsExactlyInAnyOrder("127.0.0.1:6000", "127.0.0.1:6001");
    }

    @Test
    void aFileThatWouldTurnMulticastOnIsRefused() throws IOException {
        ClusterSettings edited = file(
                Files.readString(SHIPPED).replaceAll("(?s)<property name=\"ipFinder\">.*?</bean>\\s*</property>", ""));

        assertThatThrownBy(() -> edited.forNode(Optional.empty()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("ipFinder");
    }

    @Test
    void aBrokenFileIsNamed() throws IOException {
        assertThatThrownBy(file("<beans")::forClient)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("edited.xml");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ":47500", "host:port", "host:99999", "host:80", "[::1"})
    void refusesWhatIsNoAddress(String text) {
        assertThatThrownBy(() -> ClusterSettings.address(text)).isInstanceOf(InvalidInputException.class);
    }

    private ClusterSettings file(String xml) throws IOException {
        return new ClusterSettings(Optional.of(Files.writeString(folder.resolve("edited.xml"), xml)), List.of());
    }

    private static ClusterSettings peers(String... addresses) {
        return new ClusterSettings(
                Optional.empty(),
                Arrays.stream(addresses).map(ClusterSettings::address).toList());
    }

    private static List<String> addresses(IgniteConfiguration config) {
        return ClusterSettings.addresses(config).stream()
                .map(ClusterSettings::name)
                .toList();
    }
}
