package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each call, on a thread of its own, until the miner has its result. Thread-safe. */
final class Calls implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

    /** A request that has been read to its end. It has a call if it is a job. */
    record Received(RequestHead head, Optional<JobCall> call) {}

    /** What a call takes up: a place of that circuit, in that session. One of an earlier process has no session. */
    record Place(CircuitId circuit, Optional<UUID> session) {}

    private interface Outcome {
        CallResult await() throws InterruptedException;
    }

    private record Held(CallBody body, Optional<Place> place, Thread thread) {}

    private final CallFolder folder;
    private final CallOwner owner;
    private final CallProver prover;
    private final Miner miner;
    private final Timing timing;
    private final Map<UUID, Held> held = new ConcurrentHashMap<>();
    private boolean stopping;

    Calls(CallFolder folder, CallProver prover, Miner miner, Timing timing) throws IOException {
        this.folder = folder;
        owner = new CallOwner(folder);
        this.prover = prover;
        this.miner = miner;
        this.timing = timing;
    }

    /** Goes on with what an earlier process has left. A file that cannot be read may be sound, so it fails the start. */
    void resume() throws IOException {
        for (UUID id : folder.stored()) {
            CallBody body = new CallBody(folder, id);
            try {
                Optional<CallResult> result = folder.readResult(id);
                if (result.isPresent()) {
                    hold(id, body, Optional.empty(), result::get);
                } else if (take(id, body, Optional.empty()).call().isEmpty()) {
                    LOG.error("call {} in {} is damaged: it is no job", id, folder);
                }
            } catch (JsonProcessingException | CharConversionException damage) {
                LOG.error("call {} in {} is damaged: {}", id, folder, folder.explain(damage));
            } catch (IOException failure) {
                throw new IOException(
                        "cannot read call %s in %s: %s".formatted(id, folder, folder.explain(failure)), failure);
            }
        }
        if (!held.isEmpty()) {
            LOG.info("going on with {} calls in {}", held.size(), folder);
        }
    }

    /** A job is kept before this returns, on disk unless that fails. */
    Received receive(InputStream request, Optional<UUID> session) throws IOException {
        UUID id = folder.newId();
        CallBody body = CallBody.receive(request, folder, id);
        boolean isJob = false;
        try {
            Received received = take(id, body, session);
            isJob = received.call().isPresent();
            return received;
        } finally {
            if (!isJob) {
                body.close();
                folder.remove(id);
            }
        }
    }

    /** Makes the folder that miner's, unless it holds calls of another. */
    void belongTo(String actor) {
        Optional<String> objection = owner.objectionTo(actor);
        if (objection.isPresent() && !held.isEmpty()) {
            throw new InvalidInputException(Quoting.printable(objection.get())
                    + "; finish them under their own miner with --drain, or choose another --state");
        }
        owner.set(actor);
    }

    /** The miner would wait for ever for a call that was in memory at a kill, or whose file is lost. */
    void failThoseLost() throws MinerException, InterruptedException {
        Set<UUID> known = new HashSet<>(held.keySet());
        for (JobCall call : miner.awaitedCalls()) {
            if (folder.hasIssued(call.id()) && !known.contains(call.id()) && !held.containsKey(call.id())) {
                LOG.error("{} is not in {}, so it is returned as failed, for Lotus to try again", call, folder);
                miner.deliver(CallResult.failure(call, "the worker has lost the call"));
                folder.remove(call.id());
            }
        }
    }

    List<Place> places() {
        return held.values().stream().flatMap(call -> call.place().stream()).toList();
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    /** Writes those that are only in memory, if the disk takes them now. Returns how many it does not. */
    long save() {
        held.values().forEach(call -> call.body().saveIfPossible());
        return held.values().stream()
                .filter(call -> call.body().isOnlyInMemory())
                .count();
    }

    /** Leaves those on disk to the next process. A result delivered now could make the miner send another job. */
    synchronized void stop() {
        stopping = true;
        held.values().stream()
                .filter(call -> !call.body().isOnlyInMemory())
                .forEach(call -> call.thread().interrupt());
    }

    @Override
    public void close() {
        stop();
        for (Held call : held.values()) {
            call.thread().interrupt();
            Uninterruptibles.joinUninterruptibly(call.thread());
        }
    }

    private Received take(UUID id, CallBody body, Optional<UUID> session) throws IOException {
        RequestHead head = RequestHead.read(body.bytes());
        Optional<JobCall> job = JobCall.of(head, id);
        job.ifPresent(call -> hold(id, body, head.circuit().map(circuit -> new Place(circuit, session)), () -> {
            CallResult result = prover.prove(new CallPayload(call, head, body));
            store(id, result, body);
            return result;
        }));
        return new Received(head, job);
    }

    private synchronized void hold(UUID id, CallBody body, Optional<Place> place, Outcome outcome) {
        if (stopping && !body.isOnlyInMemory()) {
            return;
        }
        Thread thread = Thread.ofVirtual().name("sealgrid-lotus-call").unstarted(() -> {
            try {
                deliver(outcome.await());
                // Closed first, it cannot be saved once more.
                body.close();
                folder.remove(id);
            } catch (InterruptedException _) {
                LOG.debug("call {} is left to the next start", id);
            } finally {
                body.close();
                held.remove(id);
            }
        });
        held.put(id, new Held(body, place, thread));
        thread.start();
    }

    private void store(UUID id, CallResult result, CallBody body) {
        try {
            folder.writeResult(id, result);
            body.close();
        } catch (IOException failure) {
            LOG.warn("cannot write the result of call {} to {}: {}", id, folder, folder.explain(failure));
        }
    }

    private void deliver(CallResult result) throws InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                Optional<String> objection = owner.objectionTo(miner.actor());
                if (objection.isPresent()) {
                    throw MinerException.away(objection.get());
                }
                miner.deliver(result);
                return;
            } catch (MinerException failure) {
                if (first) {
                    LOG.warn("{}; a result is kept until it takes it", failure.getMessage());
                }
            }
            Thread.sleep(timing.poll());
        }
    }
}
