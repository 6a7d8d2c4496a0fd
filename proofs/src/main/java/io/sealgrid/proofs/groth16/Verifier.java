package io.sealgrid.proofs.groth16;

import com.google.common.base.Suppliers;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.FixedPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Pairing;
import io.sealgrid.proofs.field.Fr;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Checks proofs under one key. Thread-safe; keep it for all proofs of a circuit. */
public final class Verifier {
    private final VerifyingKey key;
    private final FixedPoints inputPoints;
    private final Pairing alphaBeta;

    public Verifier(VerifyingKey key) {
        this.key = key;
        inputPoints = new FixedPoints(Group.G1, key.ic().subList(1, key.ic().size()));
        alphaBeta = Pairing.of(key.alphaG1(), key.betaG2());
    }

    /**
     * Whether {@code e(A, B) = e(alpha, beta) e(sum of input_i ic_i, gamma) e(C, delta)}.
     *
     * @param inputs the public inputs, without the constant one
     * @throws InvalidInputException if the key is for another number of inputs
     */
    public boolean verify(Proof proof, List<Fr> inputs) {
        return prepare(inputs, _ -> {}).test(proof);
    }

    /**
     * Does what {@link #verify} does, for a proof that is still to come. The inputs' share of the work, which is nearly
     * all of it for a Window PoSt, is done meanwhile on another thread.
     */
    public Predicate<Proof> prepare(List<Fr> inputs) {
        // Urgent work has a platform thread, and must not come to wait for a virtual one.
        Thread.Builder threads = Thread.currentThread().isVirtual()
                ? Thread.ofVirtual()
                : Thread.ofPlatform().daemon();
        return prepare(inputs, threads.name("sealgrid-verify")::start);
    }

    /** If the executor has not begun by the first check, that does the work itself. */
    Predicate<Proof> prepare(List<Fr> inputs, Executor meanwhile) {
        if (inputs.size() != key.ic().size() - 1) {
            throw new InvalidInputException("the verifying key is for %d public inputs, not %d"
                    .formatted(key.ic().size() - 1, inputs.size()));
        }
        Supplier<Pairing> known = Suppliers.memoize(() ->
                alphaBeta.times(Pairing.of(key.ic().getFirst().plus(inputPoints.combine(inputs)), key.gammaG2())));
        meanwhile.execute(() -> {
            var _ = known.get();
        });
        return proof -> balances(proof, known);
    }

    private boolean balances(Proof proof, Supplier<Pairing> known) {
        // A proof that comes straight from a device has not been through Proof.fromBytes.
        if (Stream.of(proof.a(), proof.b(), proof.c()).anyMatch(point -> point.isIdentity() || !point.isInGroup())) {
            return false;
        }
        return Pairing.of(proof.a().negate(), proof.b())
                .times(Pairing.of(proof.c(), key.deltaG2()))
                .times(known.get())
                .isOne();
    }
}
