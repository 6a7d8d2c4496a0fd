package io.sealgrid.node.internal.lotus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MinerAddressTest {
    @ParameterizedTest
    @CsvSource({
        "/ip4/10.0.0.2/tcp/2345/http, http://10.0.0.2:2345",
        "/ip4/10.0.0.2/tcp/2345, http://10.0.0.2:2345",
        "/ip6/::1/tcp/2345/http, http://[::1]:2345",
        "/dns/miner.example/tcp/443/wss, https://miner.example:443",
        "/dns4/miner.example/tcp/443/tls/http, https://miner.example:443",
        "ws://miner.example:2345, http://miner.example:2345",
        "https://miner.example/a/, https://miner.example/a",
        "http://miner.example/rpc/v0, http://miner.example"
    })
    void readsTheFormsOfLotus(String address, String base) throws IOException {
        MinerAddress found = MinerAddress.find(Map.of("MINER_API_INFO", "a.secret.c:" + address + "\r\n"));

        assertThat(found).isEqualTo(new MinerAddress(URI.create(base + "/rpc/v0"), "a.secret.c"));
        assertThat(found.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.secret.c",
                "/ip4/10.0.0.2/tcp/2345/http",
                "http://miner.example",
                "MINER_API_INFO=a.secret.c:/ip4/10.0.0.2/tcp/2345/http",
                "a.secret.c:10.0.0.2:2345",
                "a.secret.c:/ip4/10.0.0.2/tcp/99999/http",
                "a.secret.c:http://a.secret.c@miner.example",
                "a.secret.c:http://miner example/a.secret.c"
            })
    void refusesOthersWithoutShowingTheToken(String info) {
        assertThatThrownBy(() -> MinerAddress.find(Map.of("MINER_API_INFO", info)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("MINER_API_INFO")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void readsTheRepoAndWaitsWhileItHasNoAddress(@TempDir Path home) throws IOException {
        Map<String, String> environment = Map.of("HOME", home.toString());
        assertThat(MinerAddress.isConfigured(environment)).isFalse();
        assertThatThrownBy(() -> MinerAddress.find(environment)).hasMessageContaining("there is no miner's repo");

        Path repo = Files.createDirectory(home.resolve(".lotusminer"));
        Files.writeString(repo.resolve("token"), "a.secret.c\n");
        assertThatThrownBy(() -> MinerAddress.find(environment)).isInstanceOf(MinerException.class);

        Files.writeString(repo.resolve("api"), "/ip4/127.0.0.1/tcp/2345/http");
        assertThat(MinerAddress.find(environment))
                .isEqualTo(new MinerAddress(URI.create("http://127.0.0.1:2345/rpc/v0"), "a.secret.c"))
                .isEqualTo(MinerAddress.find(Map.of("LOTUS_MINER_PATH", repo.toString())));
    }
}
