package io.sealgrid.proofs.params;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.params.Download.Bounds;
import io.sealgrid.proofs.params.OfficialFiles.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Downloads official parameter files into a folder. A file grows as {@code NAME.part}, where a later call resumes it,
 * and gets its name only once it has the official digest.
 */
public final class Fetcher {
    public enum Outcome {
        /** The official file was there already. */
        PRESENT,
        FETCHED,
        /** Another file was there under its name. */
        REPLACED
    }

    private final Path folder;
    private final Sources sources;
    private final Progress progress;
    private final Digests digests;
    private final Download.Patience patience;

    public Fetcher(Path folder, Gateway gateway, Progress progress) {
        this(folder, List.of(gateway), progress);
    }

    /** Moves on to the next gateway after a refusal, too many fruitless tries, or a wrong digest. */
    public Fetcher(Path folder, List<Gateway> gateways, Progress progress) {
        this(folder, gateways, progress, Digests.inUserCache(), Download.Patience.DEFAULT);
    }

    Fetcher(Path folder, List<Gateway> gateways, Progress progress, Digests digests, Download.Patience patience) {
        this.folder = folder;
        this.sources = new Sources(gateways);
        this.progress = progress;
        this.digests = digests;
        this.patience = patience;
    }

    public Outcome verifyingKey(CircuitId circuit) throws IOException, InterruptedException {
        return fetch(
                OfficialFiles.of(circuit).vk(),
                "the .vk of " + circuit,
                () -> new Bounds(VerifyingKey.bytes(1), KeyFiles.MAX_VK_BYTES));
    }

    public Outcome provingKey(CircuitId circuit) throws IOException, InterruptedException {
        return fetch(OfficialFiles.of(circuit).params(), "the .params of " + circuit, () -> {
            // An official file has the points alone: the record of its ceremony is published apart.
            long bytes = ParameterFolder.paramsBytes(circuit.compile());
            return new Bounds(bytes, bytes);
        });
    }

    /** The {@code .srs} file, of about 288 MiB. */
    public Outcome aggregationFile() throws IOException, InterruptedException {
        return fetch(OfficialFiles.AGGREGATION, "the .srs", () -> new Bounds(256 << 20, 320 << 20));
    }

    /** On a virtual thread, since only there does an interrupt end a wait on a socket. */
    Outcome fetch(Entry entry, String label, Supplier<Bounds> bounds) throws IOException, InterruptedException {
        try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<Outcome> outcome = thread.submit(() -> fetchHere(entry, label, bounds));
            try {
                return outcome.get();
            } finally {
                outcome.cancel(true);
            }
        } catch (ExecutionException failure) {
            Throwable cause = failure.getCause();
            if (cause instanceof IOException io) {
                throw new IOException("cannot fetch %s: %s".formatted(label, FileFailures.describe(io)), io);
            }
            Throwables.throwIfUnchecked(requireNonNull(cause));
            throw new IllegalStateException(failure);
        }
    }

    private Outcome fetchHere(Entry entry, String label, Supplier<Bounds> sizes)
            throws IOException, InterruptedException {
        Path file = folder.resolve(entry.name());
        // First without the lock, which a read-only folder cannot give.
        if (isOfficial(file, entry, label)) {
            return Outcome.PRESENT;
        }
        Files.createDirectories(folder);
        try (FetchLock _ = FetchLock.acquire(folder, () -> progress.update("waiting for another fetch", 0, 1))) {
            if (isOfficial(file, entry, label)) {
                return Outcome.PRESENT;
            }
            Outcome outcome = Files.exists(file) ? Outcome.REPLACED : Outcome.FETCHED;
            Bounds bounds = sizes.get();
            Destination destination = Destination.prepare(file, bounds.least());
            sources.untilOneServes(gateway -> download(gateway, entry, label, bounds, destination.part()));
            destination.publish();
            digests.remember(file, entry.digest());
            return outcome;
        }
    }

    private void download(Gateway gateway, Entry entry, String label, Bounds bounds, Path part)
            throws IOException, InterruptedException {
        Download download = new Download(gateway, entry.cid(), bounds, patience, progress, "fetching " + label);
        while (true) {
            boolean resumed = Files.exists(part);
            try (FileChannel channel = FileChannel.open(part, CREATE, APPEND)) {
                download.complete(channel, Files.getFileStore(part));
                channel.force(true);
            } catch (UncheckedIOException disk) {
                throw new IOException(FileFailures.describe(part, requireNonNull(disk.getCause())), disk);
            } finally {
                if (part.toFile().length() == 0) {
                    Files.deleteIfExists(part);
                }
            }
            String digest = Digests.hash(part, progress.begin("checking " + label, Files.size(part)));
            if (digest.equals(entry.digest())) {
                return;
            }
            Files.delete(part);
            // What an earlier run left may be at fault. Otherwise the gateway is, and would be again.
            if (!resumed) {
                throw new SourceFailure(
                        "%s sent a file with the digest %s, not the official %s"
                                .formatted(gateway, digest, entry.digest()),
                        null);
            }
        }
    }

    private boolean isOfficial(Path file, Entry entry, String label) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        FileStamp stamp = FileStamp.of(file);
        try {
            return digests.of(file, stamp, () -> progress.begin("checking " + label, stamp.size()))
                    .equals(entry.digest());
        } catch (InvalidInputException stillGrowing) {
            return false;
        }
    }
}
