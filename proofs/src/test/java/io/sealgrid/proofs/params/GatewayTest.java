package io.sealgrid.proofs.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text alone: no name is looked up, and no connection made. */
class GatewayTest {
    @ParameterizedTest
    @ValueSource(strings = {"https://mirror.invalid/ipfs", "https://mirror.invalid/ipfs/"})
    void theCidFollowsTheUrl(String url) {
        assertThat(new Gateway(url, Map.of()).address("QmKey")).hasToString("https://mirror.invalid/ipfs/QmKey");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mirror.invalid",
                "file:///ipfs",
                "http://",
                "http://a b/",
                "http://a.invalid/?x",
                "http://u:secret@a.invalid"
            })
    void anythingElseIsRefused(String url) {
        assertThatThrownBy(() -> new Gateway(url, Map.of()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("the gateway ")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "https://mirror.invalid, secure.invalid/<unresolved>:3128",
        "http://mirror.invalid, plain.invalid/<unresolved>:80",
        "https://notlan.invalid, secure.invalid/<unresolved>:3128",
        "https://a.lan.invalid, null",
        "https://LAN.invalid, null",
        "http://127.0.0.1:8080, null"
    })
    void theEnvironmentChoosesTheProxy(String url, String proxy) {
        Gateway gateway = new Gateway(
                url,
                Map.of(
                        "HTTPS_PROXY",
                        "http://secure.invalid:3128",
                        "http_proxy",
                        "plain.invalid",
                        "no_proxy",
                        "x, .lan.invalid"));

        assertThat(String.valueOf(gateway.proxyFor(gateway.address("QmKey")).address()))
                .isEqualTo(proxy);
    }
}
