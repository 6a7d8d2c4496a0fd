package io.sealgrid.node.internal.admin;

import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.options.HttpAddress;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.web.ConsoleServer;
import io.sealgrid.node.internal.web.Exposure;
import io.sealgrid.node.internal.web.Login;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "console",
        description = {
            "Serve a web page of the farm's devices, jobs and usage, until stopped.",
            "Logs 'ready' once it has a farm."
        },
        footer = {"", "Example: sealgrid console --cluster 10.0.0.1 --tls console --token-file token"})
public final class ConsoleCommand implements Callable<Integer> {
    public static final String DEFAULT_ADDRESS = "127.0.0.1:9830";

    private static final Logger LOG = LoggerFactory.getLogger(ConsoleCommand.class);

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where the page is. Default: " + DEFAULT_ADDRESS + ".")
    HttpAddress listen = HttpAddress.parse(DEFAULT_ADDRESS);

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds the token with which operators log in. Without it the page is read-only.")
    @Nullable
    Path tokenFile;

    @Option(names = "--https-cert", paramLabel = "PEM", description = "Serve HTTPS with this certificate or chain.")
    @Nullable
    Path httpsCert;

    @Option(names = "--https-key", paramLabel = "PEM", description = "That certificate's key.")
    @Nullable
    Path httpsKey;

    @Option(
            names = "--behind-proxy",
            description = "A proxy does HTTPS and decides who may look. Whoever reaches the port itself may look too.")
    boolean behindProxy;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() throws IOException {
        Exposure exposure =
                new Exposure(listen.value(), Optional.ofNullable(tokenFile).map(Login::read), https(), behindProxy);
        ClusterSettings settings = cluster.settings();
        settings.check();
        try (ConsoleServer _ = ConsoleServer.start(exposure, () -> Membership.client(settings))) {
            LOG.info("the console is at {}{}", exposure.url(), tokenFile == null ? ", read-only" : "");
            new CountDownLatch(1).await();
        } catch (InterruptedException signal) {
            LOG.info("stopped");
        }
        return ExitCode.OK;
    }

    private Optional<KeyStore> https() throws IOException {
        if (httpsCert != null && httpsKey != null) {
            return Optional.of(Exposure.httpsKey(httpsCert, httpsKey));
        }
        if (httpsCert != null || httpsKey != null) {
            throw new InvalidInputException("--https-cert and --https-key go together");
        }
        return Optional.empty();
    }
}
