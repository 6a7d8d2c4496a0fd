package io.sealgrid.node.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.UniqueRequests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Callers that treat a job as Curio's tasks do: a fixed number of tries for each kind, with no pause between them. */
final class SoakCallers {
    private static final Map<ProofKind, Integer> TRIES = Map.of(
            ProofKind.POREP_SEAL_COMMIT,
            10,
            ProofKind.SNAP_DEALS_UPDATE,
            3,
            ProofKind.WINDOW_POST_PARTITION,
            5,
            ProofKind.WINNING_POST,
            1);

    private final List<UniqueRequests> mix = new ArrayList<>();
    private final Random random;
    private final Multiset<ProofKind> proved = ConcurrentHashMultiset.create();
    private final Multiset<ProofKind> retried = ConcurrentHashMultiset.create();

    SoakCallers(Random random) {
        this.random = random;
        ImmutableMap.of(
                        "sealed-2KiB",
                        3,
                        "snap-2KiB",
                        2,
                        "window-2KiB",
                        2,
                        "window-2KiB-three-partitions",
                        1,
                        "winning-2KiB",
                        2)
                .forEach((job, share) -> mix.addAll(Collections.nCopies(share, new UniqueRequests(job))));
    }

    int proved() {
        return proved.size();
    }

    /**
     * Starts jobs at random moments within a span, each through one of the gateways. About one in twenty is also asked for by
     * a second caller. Each future fails if its job is lost or wrong.
     */
    List<CompletableFuture<?>> start(int jobs, Duration span, Function<ProofKind, List<GatewayProcess>> gateways) {
        List<CompletableFuture<?>> pending = new ArrayList<>();
        while (pending.size() < jobs) {
            UniqueRequests source = mix.get(random.nextInt(mix.size()));
            SubmitProofRequest request =
                    source.next().setPriorityValue(random.nextInt(1, 5)).build();
            List<GatewayProcess> choice = gateways.apply(source.kind());
            GatewayProcess gateway = choice.get(random.nextInt(choice.size()));
            GatewayClient client = source.kind().name().contains("POST") ? gateway.post : gateway.sealing;
            Executor later = CompletableFuture.delayedExecutor(
                    random.nextLong(span.toMillis()), TimeUnit.MILLISECONDS, Thread::startVirtualThread);
            for (int callers = random.nextInt(20) == 0 ? 2 : 1; callers > 0 && pending.size() < jobs; callers--) {
                pending.add(CompletableFuture.runAsync(() -> prove(client, source, request), later)
                        .orTimeout(NamespaceFarm.PATIENCE.toSeconds(), TimeUnit.SECONDS));
            }
        }
        return pending;
    }

    String summary() {
        return "proved and verified %s; tries that failed %s".formatted(proved, retried);
    }

    private void prove(GatewayClient client, UniqueRequests source, SubmitProofRequest request) {
        List<String> failures = new ArrayList<>();
        while (failures.size() < requireNonNull(TRIES.get(source.kind()))) {
            try {
                AwaitProofResponse result =
                        Futures.getUnchecked(client.prove(request.toBuilder())).getResult();
                if (result.getStatus() == AwaitProofResponse.Status.COMPLETED) {
                    assertThat(source.isProvedBy(result))
                            .as("the proof of %s", request.getRequestId())
                            .isTrue();
                    proved.add(source.kind());
                    return;
                }
                failures.add(result.getStatus() + ": " + result.getErrorMessage());
            } catch (UncheckedExecutionException broken) {
                failures.add(broken.getMessage());
            }
            retried.add(source.kind());
            System.err.printf(
                    "%s soak: a try of %s failed: %s%n", Instant.now(), request.getRequestId(), failures.getLast());
        }
        throw new AssertionError("%s is out of tries: %s".formatted(request.getRequestId(), failures));
    }
}
