package io.sealgrid.node.internal.device;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What operators have told a node's devices. The node itself watches each process to which a card is lent, so that the card
 * comes back whatever becomes of the lender. One thread does it all, and a slow disk holds up nothing else.
 */
public final class StandingOrders implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StandingOrders.class);
    private static final String PAUSED = "paused";
    private static final long WATCH_MILLIS = 200;
    private static final Reply STOPPING = Reply.unavailable("is stopping");

    private final OrderFiles files;
    private final SetMultimap<DeviceSupervisor, ProcessId> loans = LinkedHashMultimap.create();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-orders").factory());
    private boolean stopping;

    /** Pauses and loans are kept in the folder, if there is one. */
    public StandingOrders(Optional<Path> folder) {
        files = new OrderFiles(folder);
    }

    /** Whether an earlier process left the device paused or lent, so that its memory may be another's. */
    public boolean holds(String device) {
        return !kept(device).isEmpty();
    }

    /** Call it once, before any device starts. Loans that have ended meanwhile are taken back by {@link #watch}. */
    public void restore(List<DeviceSupervisor> supervisors) {
        for (DeviceSupervisor supervisor : supervisors) {
            List<String> kept = kept(supervisor.id());
            if (kept.contains(PAUSED)) {
                supervisor.gate().order(Request.Action.PAUSE);
                LOG.info("device {} stays paused until 'device resume'", supervisor.id());
            }
            kept.forEach(order -> ProcessId.parse(order).ifPresent(borrower -> loans.put(supervisor, borrower)));
            supervisor.gate().lend(loanOf(supervisor));
        }
    }

    /** From now on a card whose borrower has ended is taken back. */
    public void watch() {
        var _ = thread.scheduleWithFixedDelay(this::takeBack, 0, WATCH_MILLIS, MILLISECONDS);
    }

    /** The reply comes when the devices have followed. */
    public CompletableFuture<Reply> give(Request.Action action, List<DeviceSupervisor> supervisors) {
        return inTurn(() -> {
            if (action == Request.Action.PAUSE) {
                keep(supervisors, PAUSED);
            } else if (action == Request.Action.RESUME) {
                supervisors.forEach(supervisor -> files.remove(supervisor.id(), PAUSED));
            }
            return all(supervisors, supervisor -> obey(supervisor, action));
        });
    }

    /** The reply comes when the devices are free. */
    public CompletableFuture<Reply> lend(String process, List<DeviceSupervisor> supervisors) {
        return inTurn(() -> {
            Optional<ProcessId> borrower = ProcessId.parse(process).filter(known -> runs(known, false));
            if (borrower.isEmpty()) {
                return completedFuture(Reply.unavailable("cannot see the command's process: run 'device lend' on that"
                        + " node's host, in its container if it has one, and do not hide /proc from the node"));
            }
            keep(supervisors, borrower.get().toString());
            supervisors.forEach(supervisor -> loans.put(supervisor, borrower.get()));
            return all(supervisors, supervisor -> supervisor.lend(loanOf(supervisor)));
        });
    }

    /** Drains the devices for good: no order opens them again. What is kept stays for the next process. */
    public synchronized void stop(List<DeviceSupervisor> supervisors) {
        stopping = true;
        supervisors.forEach(supervisor -> supervisor.gate().order(Request.Action.DRAIN));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private synchronized CompletableFuture<Reply> obey(DeviceSupervisor supervisor, Request.Action action) {
        if (stopping) {
            return completedFuture(STOPPING);
        }
        CompletableFuture<Reply> followed = supervisor.obey(action);
        return action == Request.Action.RESUME && loans.containsKey(supervisor)
                ? completedFuture(Reply.unavailable("resumes device %s once it is no longer %s"
                        .formatted(supervisor.id(), loanOf(supervisor).orElseThrow())))
                : followed;
    }

    private void takeBack() {
        for (Map.Entry<DeviceSupervisor, ProcessId> loan : List.copyOf(loans.entries())) {
            DeviceSupervisor supervisor = loan.getKey();
            if (!runs(loan.getValue(), true)) {
                LOG.info(
                        "process {}, which had device {}, has ended",
                        loan.getValue().pid(),
                        supervisor.id());
                loans.remove(supervisor, loan.getValue());
                files.remove(supervisor.id(), loan.getValue().toString());
                var _ = supervisor.lend(loanOf(supervisor));
            }
        }
    }

    /** Such as "lent to process 7". */
    private Optional<String> loanOf(DeviceSupervisor supervisor) {
        return Optional.of(loans.get(supervisor))
                .filter(borrowers -> !borrowers.isEmpty())
                .map(borrowers -> borrowers.stream()
                        .map(borrower -> Long.toString(borrower.pid()))
                        .collect(joining(" and ", "lent to process ", "")));
    }

    private List<String> kept(String device) {
        try {
            return files.of(device).stream()
                    .filter(order ->
                            order.equals(PAUSED) || ProcessId.parse(order).isPresent())
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(
                    "cannot read which devices are paused or lent: " + FileFailures.describe(failure), failure);
        }
    }

    private void keep(List<DeviceSupervisor> supervisors, String order) {
        try {
            files.add(supervisors.stream().map(DeviceSupervisor::id).toList(), order);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private CompletableFuture<Reply> inTurn(Supplier<CompletableFuture<Reply>> step) {
        return completedFuture(step)
                .thenComposeAsync(
                        _ -> {
                            try {
                                return step.get();
                            } catch (UncheckedIOException failure) {
                                return completedFuture(Reply.unavailable(
                                        "has done nothing, since it cannot write to its state folder: "
                                                + FileFailures.describe(requireNonNull(failure.getCause()))));
                            }
                        },
                        thread)
                .exceptionally(failure -> new Reply.Refused(Reply.Cause.FAULT, "failed: " + failure.getMessage()));
    }

    private static boolean runs(ProcessId process, boolean ifUnknown) {
        try {
            return process.runsHere();
        } catch (IOException unknown) {
            return ifUnknown;
        }
    }

    /** The first refusal, or else done. */
    private static CompletableFuture<Reply> all(
            List<DeviceSupervisor> supervisors, Function<DeviceSupervisor, CompletableFuture<Reply>> order) {
        CompletableFuture<Reply> all = completedFuture(new Reply.Done());
        for (DeviceSupervisor supervisor : supervisors) {
            all = all.thenCombine(order.apply(supervisor), (first, next) -> first instanceof Reply.Done ? next : first);
        }
        return all;
    }
}
