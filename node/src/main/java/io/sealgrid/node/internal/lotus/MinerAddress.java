package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import io.sealgrid.node.internal.process.SmallFile;
import io.sealgrid.proofs.InvalidInputException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a miner's API is, and the token for it. No message quotes the text that they were read from. */
record MinerAddress(URI rpc, String token) {
    static final Pattern TOKEN = Pattern.compile("[\\w.-]{1,4096}");

    private static final String INFO_VARIABLE = "MINER_API_INFO";
    private static final String REPO_VARIABLE = "LOTUS_MINER_PATH";
    private static final String ADVICE =
            "set " + INFO_VARIABLE + " as 'lotus-miner auth api-info --perm admin' prints it";
    private static final int MAX_FILE_BYTES = 8192;
    private static final Pattern INFO = Pattern.compile("(" + TOKEN + "):(?!//)(.+)");
    private static final Pattern MULTIADDRESS =
            Pattern.compile("/(?:ip[46]|dns[46]?)/([^/]+)/tcp/(\\d{1,5})((?:/(?:tls|https?|wss?))*)/?");
    private static final Pattern URL = Pattern.compile("(?:http|ws)(s?://[^@?#]+?)(?:/rpc/v0)?/?");

    /** Whether there is any sign of a miner. */
    static boolean isConfigured(Map<String, String> environment) {
        return variable(environment, INFO_VARIABLE).isPresent()
                || variable(environment, REPO_VARIABLE).isPresent()
                || (variable(environment, "HOME").isPresent() && Files.exists(repo(environment)));
    }

    /**
     * Looks where Lotus does: in the variable, and else in the miner's repo.
     *
     * @throws MinerException if the repo has no address, which a miner deletes when it stops
     */
    static MinerAddress find(Map<String, String> environment) throws MinerException {
        Optional<String> info = variable(environment, INFO_VARIABLE);
        if (info.isPresent()) {
            Matcher parts = INFO.matcher(info.get());
            if (!parts.matches()) {
                throw new InvalidInputException(INFO_VARIABLE + " is not TOKEN:ADDRESS; " + ADVICE);
            }
            return new MinerAddress(rpc(parts.group(2), INFO_VARIABLE), parts.group(1));
        }
        Path repo = repo(environment);
        if (Files.notExists(repo)) {
            throw new InvalidInputException(
                    "there is no miner's repo at %s; %s, or %s".formatted(repo, ADVICE, REPO_VARIABLE));
        }
        String token = text(repo.resolve("token"));
        if (!TOKEN.matcher(token).matches()) {
            throw new InvalidInputException(repo.resolve("token") + " holds no token; " + ADVICE);
        }
        Path api = repo.resolve("api");
        if (Files.notExists(api)) {
            throw MinerException.away("the miner is not running: there is no " + api);
        }
        return new MinerAddress(rpc(text(api), api.toString()), token);
    }

    @Override
    public String toString() {
        return rpc.getAuthority();
    }

    private static URI rpc(String address, String source) {
        return parse(address)
                .orElseThrow(() -> new InvalidInputException(
                        "the address in %s is neither like /ip4/10.0.0.2/tcp/2345/http nor like http://10.0.0.2:2345"
                                .formatted(source)));
    }

    private static Optional<URI> parse(String address) {
        Matcher multi = MULTIADDRESS.matcher(address);
        Matcher url = URL.matcher(address);
        try {
            String base;
            if (multi.matches()) {
                base = (multi.group(3).matches(".*(tls|https|wss).*") ? "https://" : "http://")
                        + HostAndPort.fromParts(multi.group(1), Integer.parseInt(multi.group(2)));
            } else if (url.matches()) {
                base = "http" + url.group(1);
            } else {
                return Optional.empty();
            }
            return Optional.of(URI.create(base + "/rpc/v0"))
                    .filter(rpc -> rpc.getHost() != null && rpc.getPort() <= Character.MAX_VALUE);
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static Path repo(Map<String, String> environment) {
        String home = variable(environment, "HOME").orElse(System.getProperty("user.home"));
        String path = variable(environment, REPO_VARIABLE).orElse("~/.lotusminer");
        return Path.of(path.startsWith("~/") ? home + path.substring(1) : path);
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static String text(Path file) {
        return new String(SmallFile.read(file, "file of a miner's repo", MAX_FILE_BYTES), UTF_8).strip();
    }
}
