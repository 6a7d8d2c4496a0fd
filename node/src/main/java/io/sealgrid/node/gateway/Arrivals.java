package io.sealgrid.node.gateway;

import io.grpc.Status;
import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** The messages that are arriving, and the threads that write them. No call ever waits for a place. Thread-safe. */
final class Arrivals {
    /** Bounds the open files, and the memory at a window and a small spool for each. */
    static final int MAX_ARRIVING = 512;

    /** Enough for a disk, and few enough that sealing cannot keep the cores or the sockets' threads busy. */
    private static final int SEALING_WRITERS = 2;

    private static final Duration STALLED = Duration.ofSeconds(1);

    private final Set<Arrival> arriving = ConcurrentHashMap.newKeySet();
    private final Executor promptWriters = Executors.newCachedThreadPool(threads("sealgrid-call"));
    private final Executor sealingWriters = idlePool(SEALING_WRITERS);

    /** A call, and how little is lost by ending it. */
    private record Candidate(Arrival arrival, boolean sealing, Duration silence) {
        static final Comparator<Candidate> EXPENDABILITY = Comparator.<Candidate, Boolean>comparing(
                        call -> call.silence.compareTo(STALLED) > 0)
                .thenComparing(Candidate::sealing)
                .thenComparing(Candidate::silence);
    }

    Arrival open(Arrival.Headers headers, IntConsumer onConsumed) {
        if (arriving.size() >= MAX_ARRIVING) {
            arriving.stream()
                    .map(other -> new Candidate(other, other.isSealing(), other.silence()))
                    .max(Candidate.EXPENDABILITY)
                    .ifPresent(call -> call.arrival.fail(Status.RESOURCE_EXHAUSTED
                            .withDescription("too many requests are arriving at once")
                            .asRuntimeException()));
        }
        Arrival arrival = new Arrival(headers, promptWriters, sealingWriters, onConsumed);
        arriving.add(arrival);
        var _ = arrival.message().whenComplete((_, _) -> arriving.remove(arrival));
        return arrival;
    }

    boolean mayBringPoSt() {
        return arriving.stream()
                .anyMatch(arrival -> !arrival.isSealing() && arrival.silence().compareTo(STALLED) <= 0);
    }

    /** Ends the calls whose senders have been silent for so long. */
    void endStalled(Duration limit) {
        arriving.stream()
                .filter(arrival -> arrival.silence().compareTo(limit) > 0)
                .forEach(arrival -> arrival.fail(Status.DEADLINE_EXCEEDED
                        .withDescription("the request did not arrive in time")
                        .asRuntimeException()));
    }

    /** Its threads end when they are idle, so it needs no closing, and a late task still frees its buffer. */
    private static Executor idlePool(int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), threads("sealgrid-upload"));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static ThreadFactory threads(String name) {
        return Thread.ofPlatform().daemon().name(name).factory();
    }
}
