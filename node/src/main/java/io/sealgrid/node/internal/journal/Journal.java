package io.sealgrid.node.internal.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.internal.jobs.History;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Usage;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A history in a file. Jobs only join a queue, which one thread writes, and keeps while the disk refuses it. */
public final class Journal implements History, AutoCloseable {
    public static final String FILE = "journal.db";

    /** Three for each job, and some tens of megabytes in all. */
    static final int MAX_QUEUED = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration FORGET_EVERY = Duration.ofHours(1);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);

    private interface Query<T> {
        List<T> on(Database journal) throws SQLException, IOException;
    }

    private final Path file;
    private final Duration kept;
    private final BlockingQueue<Job> queue = new LinkedBlockingQueue<>(MAX_QUEUED);
    private final AtomicLong dropped = new AtomicLong();
    private final Thread writer =
            Thread.ofPlatform().daemon().name("sealgrid-journal").unstarted(this::writeUntilClosed);
    private volatile long createdMillis = System.currentTimeMillis();
    private volatile String writeFault = "";
    private volatile boolean closed;

    // The writer's alone, once it has started.
    private final List<Job> batch = new ArrayList<>();
    private @Nullable Database database;
    private boolean orphansEnded;
    private long forgotMillis;
    private long droppedAtLastCommit;

    private Journal(Path file, Duration kept) {
        this.file = file;
        this.kept = kept;
    }

    /**
     * Succeeds on a full disk or a damaged file too. No other process may be writing the file.
     *
     * @throws InvalidInputException if the file is of a later release
     */
    public static Journal open(Path file, Duration kept) {
        Journal journal = new Journal(file, kept);
        try {
            journal.connected();
        } catch (SQLException | IOException failure) {
            journal.fail(failure);
        }
        journal.writer.start();
        return journal;
    }

    @Override
    public void record(Job job) {
        if (!queue.offer(job)) {
            dropped.incrementAndGet();
        }
    }

    @Override
    public List<Job> list(Filter filter) {
        return read(journal -> JournalReads.list(journal, filter));
    }

    @Override
    public List<Job> startingWith(String id) {
        return read(journal -> JournalReads.startingWith(journal, id));
    }

    @Override
    public List<Usage> usage(long sinceDay) {
        return read(journal -> JournalReads.usage(journal, sinceDay));
    }

    @Override
    public List<Flow> flows(Period period) {
        return read(journal -> JournalReads.flows(journal, period));
    }

    @Override
    public long sinceMillis() {
        return Math.max(createdMillis, System.currentTimeMillis() - kept.toMillis());
    }

    @Override
    public String fault() {
        String fault = writeFault;
        return fault.isEmpty() && dropped.get() > 0
                ? "its journal has missed %d entries, because the disk was slow or full".formatted(dropped.get())
                : fault;
    }

    /** Waits a few seconds at most for what is queued. */
    @Override
    public void close() {
        closed = true;
        Uninterruptibles.joinUninterruptibly(writer, CLOSE_PATIENCE);
    }

    private <T> List<T> read(Query<T> query) {
        try (Database journal = Database.forReading(file)) {
            return query.on(journal);
        } catch (SQLException | IOException failure) {
            throw new UncheckedIOException(
                    "cannot read its journal: " + failure.getMessage(), new IOException(failure));
        }
    }

    private void writeUntilClosed() {
        for (boolean last = false; !last; ) {
            last = closed;
            try {
                writeSome();
            } catch (SQLException | IOException | RuntimeException failure) {
                fail(failure);
                Uninterruptibles.sleepUninterruptibly(last ? Duration.ZERO : RETRY);
            } catch (InterruptedException _) {
                break;
            }
        }
        disconnect();
    }

    private void writeSome() throws SQLException, IOException, InterruptedException {
        if (batch.isEmpty() && !closed) {
            Job first = queue.poll(TICK.toMillis(), MILLISECONDS);
            if (first != null) {
                batch.add(first);
            }
        }
        queue.drainTo(batch, closed ? MAX_QUEUED : Math.max(0, MAX_QUEUED / 10 - batch.size()));
        Database journal = connected();
        long now = System.currentTimeMillis();
        if (now - forgotMillis > FORGET_EVERY.toMillis()) {
            JournalWrites.forgetBefore(journal, now - kept.toMillis());
            journal.commit();
            forgotMillis = now;
        }
        for (Job job : batch) {
            JournalWrites.record(journal, job);
        }
        long droppedNow = queue.isEmpty() ? dropped.get() : droppedAtLastCommit;
        if (droppedNow > droppedAtLastCommit) {
            JournalWrites.forgetUnfinished(journal);
        }
        journal.commit();
        droppedAtLastCommit = droppedNow;
        batch.clear();
        if (!writeFault.isEmpty()) {
            writeFault = "";
            LOG.info("the journal {} is written again", file);
        }
    }

    private Database connected() throws SQLException, IOException {
        if (database == null) {
            database = Database.forWriting(file);
            createdMillis = database.number("SELECT created FROM journal");
            if (!orphansEnded) {
                JournalWrites.endOrphans(database, System.currentTimeMillis());
                database.commit();
                orphansEnded = true;
            }
        }
        return database;
    }

    private void fail(Exception failure) {
        if (writeFault.isEmpty()) {
            LOG.warn(
                    "cannot write the journal {}: {}; proofs go on, and it is tried again", file, failure.getMessage());
        }
        writeFault = "cannot write its journal: " + failure.getMessage();
        disconnect();
    }

    /** Takes back what is not committed. */
    private void disconnect() {
        try {
            if (database != null) {
                database.close();
            }
        } catch (SQLException failure) {
            LOG.warn("cannot close the journal {}: {}", file, failure.getMessage());
        }
        database = null;
    }
}
