package io.sealgrid.node.server;

import io.sealgrid.client.cluster.ProofCache;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.node.internal.device.Admission;
import io.sealgrid.node.internal.device.DeviceSupervisor;
import io.sealgrid.node.internal.device.Outcome;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.UnsatisfiedException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One admitted partition, from its permit to its reply. It blocks, and needs a thread of its own. */
record PartitionRun(
        Request.Prove request,
        ServedKey key,
        DeviceSupervisor supervisor,
        Admission admission,
        ProofClaims claims,
        Supplier<Blinding> blinding,
        Consumer<ProvedPartition> onProved)
        implements Runnable {
    @Override
    public void run() {
        try {
            if (!request.reuse()) {
                prove();
                return;
            }
            ProofClaims.Entry entry = claims.entry(ProofCache.contentKey(key.advertised(), request.assignment()));
            if (entry.claim()) {
                prove().ifPresentOrElse(entry::store, entry::abandon);
            } else {
                follow(entry);
            }
        } finally {
            finish(Outcome.DROPPED, Reply.unavailable("dropped the partition"));
        }
    }

    private void follow(ProofClaims.Entry entry) {
        supervisor.gate().leave(admission);
        entry.follow(() -> !admission.reply().isDone())
                .ifPresent(proof -> finish(Outcome.REUSED, new Reply.Proved(proof, true, 0, List.of())));
    }

    /** The node verifies each proof itself: it must not keep a wrong one, nor take a client's word against its device. */
    private Optional<byte[]> prove() {
        try {
            Assignment assignment = Assignment.fromBytes(request.assignment());
            Predicate<Proof> isValid = key.verifier().prepare(assignment.inputs());
            PartitionProof proof = onDevice(assignment);
            if (!isValid.test(proof.proof())) {
                rejectProof();
                return Optional.empty();
            }
            supervisor.trials().noteValid(request.device(), key.circuit(), provingKey());
            byte[] bytes = proof.proof().toBytes();

            Duration elapsed = Duration.ofNanos(System.nanoTime() - admission.startNanos());
            onProved.accept(new ProvedPartition(
                    request.device(),
                    request.circuit(),
                    admission.job(),
                    admission.partition(),
                    elapsed,
                    proof,
                    Quoting.printable(request.submitter())));
            finish(Outcome.PROVED, new Reply.Proved(bytes, false, proof.uploadedBytes(), spans(proof)));
            return Optional.of(bytes);
        } catch (RuntimeException thrown) {
            Throwable failure = Completions.unwrap(thrown);
            switch (failure) {
                case CancellationException _ -> {}
                case InvalidInputException bad -> finish(Outcome.BAD_INPUT, refusal(bad));
                case DeviceException broken -> supervisor.fail(admission, broken);
                default -> supervisor.fail(admission, new DeviceException(failure.toString(), failure));
            }
            return Optional.empty();
        }
    }

    /** Only a quarantine restarts the prover of Winning PoSt, and so gives it another key. */
    private void rejectProof() {
        boolean keyIsSuspect = supervisor
                .trials()
                .noteWrong(request.device(), admission.prover(), key.circuit(), provingKey())
                .isPresent();
        if (keyIsSuspect && !ServedKey.isExpress(key.circuit())) {
            finish(Outcome.DROPPED, Reply.unavailable("is setting its derived key aside"));
        } else {
            String suspicion = keyIsSuspect ? " with the derived key, which is set aside" : "";
            supervisor.fail(admission, new DeviceException("its proof does not verify" + suspicion));
        }
    }

    private ProvingKey provingKey() {
        return admission.prover().key(key.circuit());
    }

    private PartitionProof onDevice(Assignment assignment) {
        if (admission.reply().isDone()) {
            throw new CancellationException();
        }
        CompletableFuture<PartitionProof> work = admission.prover().submit(key.circuit(), assignment, blinding.get());
        var _ = admission.reply().whenComplete((_, _) -> work.cancel(false));
        return work.join();
    }

    private void finish(Outcome outcome, Reply reply) {
        if (!admission.reply().isDone()) {
            supervisor.gate().count(admission, outcome);
        }
        supervisor.gate().leave(admission);
        admission.reply().complete(reply);
    }

    private static Reply refusal(InvalidInputException bad) {
        String place = bad instanceof UnsatisfiedException unsatisfied ? unsatisfied.place() : "";
        return new Reply.Refused(Reply.Cause.BAD_INPUT, String.valueOf(bad.getMessage()), place);
    }

    private static List<Reply.Span> spans(PartitionProof proof) {
        return proof.spans().stream()
                .map(span -> new Reply.Span(
                        span.lane().name().toLowerCase(Locale.ROOT), span.stage(), span.startNanos(), span.endNanos()))
                .toList();
    }
}
