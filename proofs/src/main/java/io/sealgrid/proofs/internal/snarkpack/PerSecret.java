package io.sealgrid.proofs.internal.snarkpack;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The SRS has two secrets, so whatever involves a key comes twice. Alpha's is always written first. */
record PerSecret<T>(T alpha, T beta) {
    <R> PerSecret<R> map(Function<T, R> function) {
        return new PerSecret<>(function.apply(alpha), function.apply(beta));
    }

    <U, R> PerSecret<R> zip(PerSecret<U> other, BiFunction<T, U, R> function) {
        return new PerSecret<>(function.apply(alpha, other.alpha), function.apply(beta, other.beta));
    }

    List<T> both() {
        return List.of(alpha, beta);
    }
}
