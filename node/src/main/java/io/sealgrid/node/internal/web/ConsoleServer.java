package io.sealgrid.node.internal.web;

import com.google.common.base.Throwables;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.node.internal.console.FarmWatch;
import java.io.IOException;
import java.security.KeyStore;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.SizeLimitHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A running console. It serves its page before it has a farm, and says so there. */
public final class ConsoleServer implements AutoCloseable {
    private static final int MAX_THREADS = 32;
    private static final int MAX_REQUEST_BYTES = 4096;
    private static final int UNLIMITED = -1;

    private final Server server;
    private final FarmWatch farm;

    private ConsoleServer(Server server, FarmWatch farm) {
        this.server = server;
        this.farm = farm;
    }

    public static ConsoleServer start(Exposure exposure, Supplier<Membership> join) throws IOException {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 2);
        threads.setName("sealgrid-web");
        Server server = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // Whether the certificate fits the name is the browser's to judge.
        exposure.https().ifPresent(_ -> http.addCustomizer(new SecureRequestCustomizer(false)));
        ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        exposure.https()
                .ifPresent(key -> connector.addFirstConnectionFactory(
                        new SslConnectionFactory(tls(key), HttpVersion.HTTP_1_1.asString())));
        connector.setHost(exposure.address().getHost());
        connector.setPort(exposure.address().getPort());
        server.addConnector(connector);
        FarmWatch farm = new FarmWatch(join);
        SizeLimitHandler limit = new SizeLimitHandler(MAX_REQUEST_BYTES, UNLIMITED);
        limit.setHandler(new Routes(exposure, farm));
        server.setHandler(limit);
        try {
            server.start();
        } catch (Exception failure) {
            LifeCycle.stop(server);
            throw new IOException(
                    "cannot serve the console on %s: %s"
                            .formatted(
                                    exposure.address(),
                                    Throwables.getRootCause(failure).getMessage()),
                    failure);
        }
        farm.start();
        return new ConsoleServer(server, farm);
    }

    @Override
    public void close() {
        try (farm) {
            LifeCycle.stop(server);
        }
    }

    private static SslContextFactory.Server tls(KeyStore key) {
        SslContextFactory.Server tls = new SslContextFactory.Server();
        tls.setKeyStore(key);
        tls.setKeyStorePassword("");
        return tls;
    }
}
