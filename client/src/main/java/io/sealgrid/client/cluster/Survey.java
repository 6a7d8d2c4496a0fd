package io.sealgrid.client.cluster;

import static java.util.Comparator.comparing;

import com.google.common.base.Throwables;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.client.messages.VersionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.ignite.Ignite;
import org.apache.ignite.cluster.ClusterNode;

/** Asks all nodes at once for their status. One that hangs costs the others nothing. */
public final class Survey {
    /** One node's line in the result. */
    public sealed interface Entry {
        String node();

        record Answered(String node, NodeStatus status) implements Entry {}

        record Unknown(String node, String why) implements Entry {}
    }

    private Survey() {}

    /** In the order of the nodes' names. */
    public static List<Entry> of(Ignite ignite, Duration patience) throws InterruptedException {
        List<ClusterNode> nodes = ignite.cluster().forServers().nodes().stream()
                .sorted(comparing(Survey::name))
                .toList();
        List<Callable<Entry>> questions = nodes.stream()
                .<Callable<Entry>>map(node -> () -> ask(ignite, node, patience))
                .toList();
        // Ignite's own timeout does not cover connecting to the node.
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try {
            List<Future<Entry>> answers = threads.invokeAll(questions, patience.toMillis(), TimeUnit.MILLISECONDS);
            List<Entry> entries = new ArrayList<>();
            for (int i = 0; i < nodes.size(); i++) {
                entries.add(entry(name(nodes.get(i)), answers.get(i), patience));
            }
            return entries;
        } finally {
            threads.shutdownNow();
        }
    }

    private static Entry ask(Ignite ignite, ClusterNode node, Duration patience) {
        byte[] answer = ignite.compute(ignite.cluster().forNode(node))
                .withNoFailover()
                .withTimeout(patience.multipliedBy(2).toMillis())
                .call(new StatusJob());
        try {
            return answer.length == 0
                    ? new Entry.Unknown(name(node), "has only just joined")
                    : new Entry.Answered(name(node), NodeStatus.decode(answer));
        } catch (VersionException foreign) {
            return new Entry.Unknown(name(node), String.valueOf(foreign.getMessage()));
        }
    }

    private static Entry entry(String node, Future<Entry> answer, Duration patience) {
        return switch (answer.state()) {
            case SUCCESS -> answer.resultNow();
            case FAILED ->
                new Entry.Unknown(
                        node,
                        "did not answer: "
                                + Throwables.getRootCause(answer.exceptionNow()).getMessage());
            case CANCELLED, RUNNING ->
                new Entry.Unknown(node, "did not answer in %d s".formatted(patience.toSeconds()));
        };
    }

    private static String name(ClusterNode node) {
        return node.consistentId().toString();
    }
}
