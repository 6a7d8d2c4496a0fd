package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Runs jobs of all kinds through two gateways to four node processes while {@link SoakChaos} strikes; see {@code bin/soak}. It
 * fails if a job is lost, wrong or stuck, if the farm does not become whole again, or if memory, threads or open files grow.
 */
public final class Soak {
    private static final int NODES = 4;
    private static final int CARDS = 8;
    private static final int ROUNDS = 4;
    private static final int LEAST_JOBS_A_MISHAP = 25;
    private static final Duration PARTITION_TIME = Duration.ofMillis(400);
    private static final Duration ARRIVALS = Duration.ofSeconds(8);
    private static final List<String> ON_LAST_HOST = List.of("window-2KiB");
    private static final List<String> ON_OTHER_HOSTS = List.of("porep-2KiB", "snap-2KiB", "winning-2KiB");

    /** The serial collector would leave dead objects in place, and count them as live fillers. */
    private static final String[] MEASURED_JVM = {"-Xms384m", "-XX:+AlwaysPreTouch", "-XX:MarkSweepDeadRatio=0"};

    private final Random random;
    private final SoakCallers callers;

    private Soak(long seed) {
        random = new Random(seed);
        callers = new SoakCallers(new Random(random.nextLong()));
    }

    /** The arguments are a folder for the logs, the seed, and the number of jobs. */
    public static void main(String[] args) {
        try {
            new Soak(Long.parseLong(args[1])).run(Path.of(args[0]), Integer.parseInt(args[2]));
            System.exit(ExitCode.OK);
        } catch (Exception | AssertionError failure) {
            failure.printStackTrace(System.out);
            System.exit(ExitCode.FAILED);
        }
    }

    private void run(Path folder, int jobs) throws Exception {
        Stream.concat(ON_LAST_HOST.stream(), ON_OTHER_HOSTS.stream())
                .forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit, folder));
        try (NamespaceFarm farm = new NamespaceFarm(folder, NODES, PARTITION_TIME)) {
            farm.nodes.forEach(
                    node -> node.serving(CARDS, node.equals(farm.nodes.getLast()) ? ON_LAST_HOST : ON_OTHER_HOSTS));
            farm.nodes.getFirst().under(List.of("env", "JAVA_TOOL_OPTIONS=" + String.join(" ", MEASURED_JVM)));
            farm.start();
            List<HostAndPort> peers =
                    farm.nodes.stream().map(node -> node.address).toList();
            try (GatewayProcess steady = new GatewayProcess(folder, "steady-gateway", peers, MEASURED_JVM);
                    GatewayProcess restarted = new GatewayProcess(folder, "restarted-gateway", peers)) {
                SoakChaos chaos = new SoakChaos(new Random(random.nextLong()), farm, steady, restarted);
                rounds(jobs, farm, List.of(steady, restarted), chaos, folder);
                System.out.printf("passed: %d jobs; %s; %s%n", callers.proved(), callers.summary(), chaos.summary());
            }
        }
    }

    private void rounds(int jobs, NamespaceFarm farm, List<GatewayProcess> gateways, SoakChaos chaos, Path folder)
            throws Exception {
        awaitWhole(farm, gateways);
        ProcessHandle steadyNode = farm.nodes.getFirst().process().toHandle();
        ProcessHandle steadyGateway = gateways.getFirst().process();
        int jobsAMishap = Math.max(LEAST_JOBS_A_MISHAP, Math.ceilDiv(jobs, ROUNDS * SoakChaos.KINDS));
        List<ResourceUse> ofNode = new ArrayList<>();
        List<ResourceUse> ofGateway = new ArrayList<>();
        for (int round = 1; round <= ROUNDS; round++) {
            for (int target = jobs * round / ROUNDS; callers.proved() < target; ) {
                int share = Math.min(jobsAMishap, target - callers.proved());
                List<CompletableFuture<?>> pending = new ArrayList<>();
                chaos.strike(choice -> pending.addAll(callers.start(share, ARRIVALS, choice)));
                CompletableFuture<?> all = CompletableFuture.allOf(pending.toArray(CompletableFuture<?>[]::new));
                while (!all.isDone()) {
                    farm.supervise();
                    Thread.sleep(200);
                }
                all.join();
            }
            awaitWhole(farm, gateways);
            ofNode.add(ResourceUse.of(steadyNode, folder.resolve("use-of-node-" + round)));
            ofGateway.add(ResourceUse.of(steadyGateway, folder.resolve("use-of-gateway-" + round)));
            System.out.printf(
                    "round %d: %d jobs; node %s; gateway %s%n",
                    round, callers.proved(), ofNode.getLast(), ofGateway.getLast());
        }
        assertThat(callers.proved()).isEqualTo(jobs);
        ofNode.getLast().assertFlatSince(ofNode.getFirst());
        ofGateway.getLast().assertFlatSince(ofGateway.getFirst());
    }

    /** Returns once each gateway sees every card take work. */
    private static void awaitWhole(NamespaceFarm farm, List<GatewayProcess> gateways) throws Exception {
        long start = System.nanoTime();
        while (gateways.stream().anyMatch(gateway -> gateway.servingDevices() != NODES * CARDS)) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait for a whole farm")
                    .isLessThan(NamespaceFarm.PATIENCE);
            farm.supervise();
            Thread.sleep(500);
        }
    }
}
