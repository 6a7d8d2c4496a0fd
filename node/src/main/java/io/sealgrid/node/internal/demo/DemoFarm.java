package io.sealgrid.node.internal.demo;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.frontends.FrontEnd;
import io.sealgrid.node.internal.frontends.FrontEndOptions;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.web.ConsoleServer;
import io.sealgrid.node.internal.web.Exposure;
import io.sealgrid.node.internal.web.Login;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.event.Level;

/**
 * Two nodes on the CPU, a front end and a console, which meet over loopback as separate processes would.
 *
 * @param params the folder into which the keys put the test parameters
 * @param state the folder of the front end's journal
 */
public record DemoFarm(Context context, Path params, Path state, NodePlan.KeySource keys, List<DemoFeed> feeds) {
    /** Until the thread is interrupted. */
    public void run(HostAndPort listen) throws IOException {
        requireUsable(listen);
        String token = Login.randomToken();
        Exposure exposure = new Exposure(listen, Optional.of(new Login(token)), Optional.empty(), false);
        HostAndPort first = freeAddress();
        ClusterSettings farm = new ClusterSettings(Optional.empty(), List.of(first));
        CompletableFuture<Farm> joined = new CompletableFuture<>();
        Intake intake = new Intake(joined, IntakeRules.patient());
        FrontEndOptions options = new FrontEndOptions();
        options.state = state;
        try (FrontEnd _ = options.open("demo", intake);
                Node _ = node(farm, first);
                Node _ = node(farm, freeAddress());
                ConsoleServer _ = ConsoleServer.start(exposure, () -> Membership.client(farm));
                ProofClient client = ProofClient.builder(params)
                        .testParams(true)
                        .cluster(first.toString())
                        .connect();
                intake) {
            joined.complete(Farm.of(client));
            context.print(
                    "The console is at %s%nIts token, for actions, is %s%nAlso try: sealgrid jobs --all --cluster %s%nCtrl-C stops the demo."
                            .formatted(exposure.url(), token, first));
            feed(intake);
        } catch (InterruptedException | CancellationException signal) {
            context.err().println("stopped");
        }
    }

    private void feed(Intake intake) throws InterruptedException {
        try {
            for (long second = 0; ; second++) {
                for (DemoFeed feed : feeds) {
                    feed.tick(second, intake);
                }
                Thread.sleep(Duration.ofSeconds(1));
            }
        } finally {
            // On a slow host that takes minutes.
            context.err().println("stopping, once the running partitions have ended");
        }
    }

    private Node node(ClusterSettings farm, HostAndPort address) {
        ProverOptions options = ProverOptions.defaults();
        Monitor monitor = new Monitor(options.witnessThreads());
        Node node = Node.start(new NodePlan(
                () -> monitor.follow(Membership.node(farm, Optional.of(address))),
                () -> context.devices().apply("cpu"),
                feeds.stream().map(feed -> feed.job().circuit()).toList(),
                keys,
                SrsBudget.AUTOMATIC,
                options,
                Optional.empty(),
                false,
                context.blinding(),
                Level.DEBUG));
        monitor.follow(node);
        return node;
    }

    /** The console starts last, which on the first run is minutes later. */
    private static void requireUsable(HostAndPort listen) {
        try {
            InetAddress host = InetAddress.getByName(listen.getHost());
            if (!host.isLoopbackAddress()) {
                throw new InvalidInputException(
                        "the demo listens on loopback alone; 'ssh -L' reaches it from another host");
            }
            new ServerSocket(listen.getPort(), 1, host).close();
        } catch (IOException unusable) {
            throw new InvalidInputException(
                    "cannot serve the console on %s: %s; choose another --listen"
                            .formatted(listen, unusable.getMessage()),
                    unusable);
        }
    }

    /** Not the usual ports, where the demo would join a real farm of this host. */
    private static HostAndPort freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return HostAndPort.fromParts("127.0.0.1", socket.getLocalPort());
        }
    }
}
