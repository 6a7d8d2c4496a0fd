package io.sealgrid.proofs.params;

import com.google.common.base.Splitter;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An HTTP server that gives files by their CID, and the way to it. */
public final class Gateway {
    /** The first of {@link #DEFAULTS}. */
    public static final String DEFAULT = "https://filecoin-proofs.chainsafe.dev/ipfs/";

    /** Those of go-paramfetch v0.0.6, which Lotus and Curio use, in its order. */
    public static final List<String> DEFAULTS = List.of(DEFAULT, "https://vault.ezpdpz.net/ipfs/");

    private final URI base;
    private final Map<String, String> environment;

    /**
     * Opens no connection.
     *
     * @param url what comes before a CID
     * @param environment for {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}
     */
    public Gateway(String url, Map<String, String> environment) {
        base = parse(url.endsWith("/") ? url : url + "/", "the gateway");
        this.environment = Map.copyOf(environment);
    }

    URI address(String cid) {
        return base.resolve(cid);
    }

    Proxy proxyFor(URI target) {
        String host = target.getHost().toLowerCase(Locale.ROOT);
        String name = target.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
        String setting = variable(name);
        boolean exempt = host.matches("localhost|127(\\.\\d+){3}|\\[::1]")
                || Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(variable("NO_PROXY").toLowerCase(Locale.ROOT))
                        .map(domain -> domain.replaceFirst("^\\*?\\.", ""))
                        .anyMatch(domain -> domain.equals("*") || ("." + host).endsWith("." + domain));
        if (setting.isEmpty() || exempt) {
            return Proxy.NO_PROXY;
        }
        URI proxy = parse(setting.contains("://") ? setting : "http://" + setting, name);
        int port = proxy.getPort() < 0 ? 80 : proxy.getPort();
        return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port));
    }

    static boolean isHttp(URI address) {
        return String.valueOf(address.getScheme()).matches("(?i)https?")
                && address.getHost() != null
                && address.getPort() <= 0xffff;
    }

    private String variable(String name) {
        return environment.getOrDefault(name, environment.getOrDefault(name.toLowerCase(Locale.ROOT), ""));
    }

    private static URI parse(String url, String subject) {
        // The text is not repeated, since it may hold a password.
        if (url.contains("@")) {
            throw new InvalidInputException(subject + " has a user name or password, which sealgrid cannot send");
        }
        String wrong = "%s %s is not a URL such as https://host/path/".formatted(subject, Quoting.quote(url));
        try {
            URI address = new URI(url);
            if (!isHttp(address) || address.getQuery() != null || address.getFragment() != null) {
                throw new InvalidInputException(wrong);
            }
            return address;
        } catch (URISyntaxException malformed) {
            throw new InvalidInputException(wrong, malformed);
        }
    }

    @Override
    public String toString() {
        return base.toString();
    }
}
