package io.sealgrid.proofs.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CompletionsTest {
    @Test
    void aFailureIsFoundHoweverItWasAwaited() {
        for (Exception failure : List.of(
                new IllegalStateException("broken", new ArithmeticException()),
                new CancellationException("the client is closed"))) {
            CompletableFuture<Void> first = CompletableFuture.failedFuture(failure);
            for (CompletableFuture<Void> future : List.of(first, first.copy())) {
                assertThat(Completions.unwrap(catchThrowable(future::get))).isSameAs(failure);
                assertThat(Completions.unwrap(catchThrowable(future::join))).isSameAs(failure);
            }
        }
    }
}
