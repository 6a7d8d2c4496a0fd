package io.sealgrid.node.internal.device;

import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The faults that only a new process clears, kept from one process to the next, so that a bad card cannot restart its node
 * for ever. Losing the record costs only more restarts. Thread-safe.
 */
public final class FaultHistory {
    private static final Logger LOG = LoggerFactory.getLogger(FaultHistory.class);
    private static final Duration MEMORY = Duration.ofHours(1);

    /** One may be bad luck, which a restart mends. */
    private static final int FAULTS_TO_LEAVE_OUT = 2;

    private final Optional<Path> folder;
    private final InstantSource clock;
    private boolean recorded;

    /** Each fault is a file of the folder, named by its device and time, that holds the reason. */
    public FaultHistory(Optional<Path> folder, InstantSource clock) {
        this.folder = folder;
        this.clock = clock;
    }

    /** Only a process's first fault counts, since it may be the cause of the other cards' faults. */
    public synchronized void record(String device, String reason) {
        if (recorded || folder.isEmpty()) {
            return;
        }
        recorded = true;
        try {
            Path file = Files.createDirectories(folder.get()).resolve(device + "@" + clock.millis());
            Files.setLastModifiedTime(Files.writeString(file, reason), FileTime.from(clock.instant()));
        } catch (IOException failure) {
            LOG.warn(
                    "the fault of device {} will not be remembered: {}",
                    device,
                    FileFailures.describe(folder.get(), failure));
        }
    }

    /** Why a new process should not try the device. It deletes the device's old faults. */
    public Optional<String> whyLeftOut(String device) {
        if (folder.isEmpty() || !Files.isDirectory(folder.get())) {
            return Optional.empty();
        }
        try (Stream<Path> files = Files.list(folder.get())) {
            List<String> reasons = new ArrayList<>();
            for (Path file : files.filter(any -> any.getFileName().toString().startsWith(device + "@"))
                    .sorted()
                    .toList()) {
                if (Files.getLastModifiedTime(file)
                        .toInstant()
                        .isBefore(clock.instant().minus(MEMORY))) {
                    Files.delete(file);
                } else {
                    reasons.add(Files.readString(file));
                }
            }
            return reasons.size() < FAULTS_TO_LEAVE_OUT
                    ? Optional.empty()
                    : Optional.of(
                            "it needed a new process %d times in the last hour, last for: %s; 'device resume' tries it again"
                                    .formatted(reasons.size(), Quoting.printable(reasons.getLast())));
        } catch (IOException failure) {
            LOG.warn(
                    "cannot read the earlier faults of device {}: {}",
                    device,
                    FileFailures.describe(folder.get(), failure));
            return Optional.empty();
        }
    }
}
