package io.sealgrid.client.cluster;

import static java.util.stream.Collectors.joining;

import io.sealgrid.client.security.Knock;
import io.sealgrid.client.security.Knock.Answer;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.cache.configuration.Factory;
import javax.net.ssl.SSLContext;
import org.apache.ignite.configuration.IgniteConfiguration;

/** Knocks at all known addresses at once before joining, so that a member that cannot join learns why at once. */
final class Admission {
    private Admission() {}

    /** A client needs a node that lets it in. */
    static void requireAnswer(IgniteConfiguration config) {
        if (!anyOpen(config)) {
            throw new ClusterException("no node answers at "
                    + ClusterSettings.addresses(config).stream()
                            .map(ClusterSettings::name)
                            .collect(joining(", ")));
        }
    }

    /** A node may be the first, but must not start a second farm beside one that has refused it. */
    static void requireNoRefusal(IgniteConfiguration config) {
        var _ = anyOpen(config);
    }

    /** Throws the first refusal if no node is open. */
    private static boolean anyOpen(IgniteConfiguration config) {
        List<InetSocketAddress> addresses = ClusterSettings.addresses(config);
        Optional<SSLContext> tls =
                Optional.ofNullable(config.getSslContextFactory()).map(Factory::create);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try {
            CompletionService<Map.Entry<InetSocketAddress, Answer>> answers = new ExecutorCompletionService<>(threads);
            for (InetSocketAddress address : addresses) {
                var _ = answers.submit(() -> Map.entry(address, Knock.at(address, tls)));
            }
            ClusterException refusal = null;
            for (int i = 0; i < addresses.size(); i++) {
                Map.Entry<InetSocketAddress, Answer> answer = answers.take().get();
                if (answer.getValue() instanceof Answer.Open) {
                    return true;
                }
                if (refusal == null && answer.getValue() instanceof Answer.Refused(String reason)) {
                    refusal = new ClusterException("cannot join the farm: the node at %s %s"
                            .formatted(ClusterSettings.name(answer.getKey()), reason));
                }
            }
            if (refusal != null) {
                throw refusal;
            }
            return false;
        } catch (ExecutionException failure) {
            throw new ClusterException("cannot look for a node", failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new ClusterException("interrupted while looking for a node");
        } finally {
            threads.shutdownNow();
        }
    }
}
