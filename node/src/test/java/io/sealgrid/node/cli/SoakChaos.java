package io.sealgrid.node.cli;

import io.sealgrid.node.cli.SimulatedNode.Fault;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.testing.StalledCaller;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The seeded mishaps of the soak. Node 0 and one gateway are never killed, so that their memory and threads have a history.
 * The last host alone serves Window PoSt.
 */
final class SoakChaos {
    private enum Mishap {
        KILL,
        FREEZE,
        CUT_OFF,
        SPLIT,
        CUT_FROM_CLIENTS,
        DEVICE_ERROR,
        WRONG_PROOF,
        FATAL_ERROR,
        STALLED_CALLERS,
        STOP_GATEWAY,
        KILL_GATEWAY,
        /** The new gateway has then never seen a node offer Window PoSt. */
        KILL_LONE_HOST_AND_GATEWAY
    }

    static final int KINDS = Mishap.values().length;

    private static final int STALLED_CALLERS = 12;

    private final RandomGenerator random;
    private final NamespaceFarm farm;
    private final List<NodeProcess> nodes;
    private final NamespaceNetwork network;
    private final GatewayProcess steady;
    private final GatewayProcess restarted;
    private final List<StalledCaller> stalled = new ArrayList<>();
    private final List<Mishap> deck = new ArrayList<>();
    private final Map<Mishap, Integer> counts = new EnumMap<>(Mishap.class);

    SoakChaos(RandomGenerator random, NamespaceFarm farm, GatewayProcess steady, GatewayProcess restarted) {
        this.steady = steady;
        this.restarted = restarted;
        this.random = random;
        this.farm = farm;
        nodes = farm.nodes;
        network = farm.network;
    }

    /**
     * One mishap, each kind in turn, shorter or longer than the failure timeout. It waits for its victim's process to start,
     * so that it is never wasted on a slow host, but not for the farm to recover from the last.
     *
     * @param startWork runs just before, and is told through which gateways each kind may go
     */
    void strike(Consumer<Function<ProofKind, List<GatewayProcess>>> startWork)
            throws IOException, InterruptedException {
        if (deck.isEmpty()) {
            deck.addAll(List.of(Mishap.values()));
            Collections.shuffle(deck, random);
        }
        Mishap mishap = deck.removeLast();
        int host = mishap == Mishap.KILL_LONE_HOST_AND_GATEWAY
                ? nodes.size() - 1
                : random.nextInt(mishap == Mishap.KILL || mishap == Mishap.FATAL_ERROR ? 1 : 0, nodes.size());
        Duration length = Duration.ofMillis(random.nextInt(1_000, 9_000));
        NodeProcess node = nodes.get(host);
        farm.awaitStarted(node);
        TestFarm.await(() -> restarted.servingDevices() > 0);
        // Curio tries a Winning PoSt once, so nothing can save one whose gateway is killed under it.
        boolean kills = mishap == Mishap.KILL_GATEWAY || mishap == Mishap.KILL_LONE_HOST_AND_GATEWAY;
        startWork.accept(
                kind -> kills && kind == ProofKind.WINNING_POST ? List.of(steady) : List.of(steady, restarted));
        Thread.sleep(random.nextInt(300, 1_500));
        counts.merge(mishap, 1, Integer::sum);
        System.err.printf("%s soak: %s of %s for %d ms%n", Instant.now(), mishap, node.address, length.toMillis());
        switch (mishap) {
            case KILL -> node.close();
            case FREEZE -> signal(node, "STOP");
            case CUT_OFF -> {
                network.cut(host, allBut(List.of(host)));
                network.cut(host, List.of(NamespaceNetwork.CLIENTS));
            }
            case SPLIT -> {
                List<Integer> half = List.of(host, (host + 1) % nodes.size());
                for (int member : half) {
                    network.cut(member, allBut(half));
                }
            }
            case CUT_FROM_CLIENTS -> network.cut(host, List.of(NamespaceNetwork.CLIENTS));
            case DEVICE_ERROR -> node.inject(Fault.ERROR);
            case WRONG_PROOF -> node.inject(Fault.WRONG_PROOF);
            case FATAL_ERROR -> node.inject(Fault.FATAL);
            case STALLED_CALLERS -> {
                for (int i = 0; i < 2 * STALLED_CALLERS; i++) {
                    stalled.add(new StalledCaller((i % 2 == 0 ? steady : restarted).address)
                            .stall(ProofKind.forNumber(random.nextInt(1, 5))));
                }
            }
            case STOP_GATEWAY -> restarted.process().destroy();
            case KILL_GATEWAY -> restarted.process().destroyForcibly();
            case KILL_LONE_HOST_AND_GATEWAY -> {
                node.close();
                ProcessHandle old = restarted.process();
                old.destroyForcibly();
                old.onExit().join();
                // Its host stays down until the new gateway has joined the farm.
                TestFarm.await(() -> restarted.servingDevices() > 0);
            }
        }
        Thread.sleep(length);
        signal(node, "CONT");
        network.mend();
        while (!stalled.isEmpty()) {
            stalled.removeLast().close();
        }
        farm.supervise();
    }

    String summary() {
        return counts.toString();
    }

    private static void signal(NodeProcess node, String name) throws IOException, InterruptedException {
        if (node.isAlive()) {
            node.signal(name);
        }
    }

    private List<String> allBut(List<Integer> hosts) {
        return IntStream.range(0, nodes.size())
                .filter(host -> !hosts.contains(host))
                .mapToObj(NamespaceNetwork::address)
                .toList();
    }
}
