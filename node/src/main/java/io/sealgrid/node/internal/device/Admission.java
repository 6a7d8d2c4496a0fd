package io.sealgrid.node.internal.device;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.concurrent.CompletableFuture;

/** A partition that a device has admitted. Completing its reply from outside makes its thread give up. */
public record Admission(
        String job,
        int partition,
        CircuitId circuit,
        long startNanos,
        RunningProver prover,
        CompletableFuture<Reply> reply) {}
