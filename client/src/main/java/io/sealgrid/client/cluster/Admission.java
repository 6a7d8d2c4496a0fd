package io.sealgrid.client.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import io.sealgrid.client.security.Knock;
import io.sealgrid.client.security.Knock.Answer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.cache.configuration.Factory;
import javax.net.ssl.SSLContext;
import org.apache.ignite.configuration.IgniteConfiguration;

/** Knocks at all known addresses at once before joining, so that a member that cannot join learns why at once. */
final class Admission {
    /** How long the other addresses may take once one is open. Only a host that is down uses it up. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private Admission() {}

    /** A client needs a node that lets it in. */
    static void requireAnswer(IgniteConfiguration config) {
        Map<InetSocketAddress, Answer> answers = admit(config);
        if (!answers.containsValue(new Answer.Open())) {
            answers.forEach((address, answer) -> {
                if (answer instanceof Answer.Revoked(String reason)) {
                    throw refusal(address, reason);
                }
            });
            throw new ClusterException("no node answers at "
                    + ClusterSettings.addresses(config).stream()
                            .map(ClusterSettings::name)
                            .collect(joining(", ")));
        }
    }

    /** A node may be the first, but must not start a second farm beside one that has refused it. */
    static void requireNoRefusal(IgniteConfiguration config) {
        var _ = admit(config);
    }

    /**
     * Throws the first refusal if no node is open. Ignite gives up joining at the first address where TLS fails, so it is
     * kept from those: a revoked node that still runs must not hold up the others.
     */
    private static Map<InetSocketAddress, Answer> admit(IgniteConfiguration config) {
        Map<InetSocketAddress, Answer> answers = knock(config);
        Set<InetSocketAddress> closed = new HashSet<>();
        answers.forEach((address, answer) -> {
            if (answer instanceof Answer.Refused(String reason) && !answers.containsValue(new Answer.Open())) {
                throw refusal(address, reason);
            } else if (answer instanceof Answer.Refused || answer instanceof Answer.Revoked) {
                closed.add(address);
            }
        });
        if (!closed.isEmpty()) {
            ClusterSettings.discovery(config).setAddressFilter(address -> !closed.contains(address));
        }
        return answers;
    }

    private static ClusterException refusal(InetSocketAddress address, String reason) {
        return new ClusterException(
                "cannot join the farm: the node at %s %s".formatted(ClusterSettings.name(address), reason));
    }

    /** The answers in the order in which they came. */
    private static Map<InetSocketAddress, Answer> knock(IgniteConfiguration config) {
        List<InetSocketAddress> addresses = ClusterSettings.addresses(config);
        Optional<SSLContext> tls =
                Optional.ofNullable(config.getSslContextFactory()).map(Factory::create);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try {
            CompletionService<Map.Entry<InetSocketAddress, Answer>> knocks = new ExecutorCompletionService<>(threads);
            for (InetSocketAddress address : addresses) {
                var _ = knocks.submit(() -> Map.entry(address, Knock.at(address, tls)));
            }
            Map<InetSocketAddress, Answer> answers = new LinkedHashMap<>();
            for (int i = 0; i < addresses.size(); i++) {
                Future<Map.Entry<InetSocketAddress, Answer>> next = answers.containsValue(new Answer.Open())
                        ? knocks.poll(tls.isPresent() ? GRACE.toMillis() : 0, MILLISECONDS)
                        : knocks.take();
                if (next == null) {
                    break;
                }
                answers.put(next.get().getKey(), next.get().getValue());
            }
            return answers;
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
