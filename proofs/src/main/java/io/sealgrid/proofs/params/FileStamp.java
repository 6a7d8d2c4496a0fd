package io.sealgrid.proofs.params;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Tells one state of a file from the next. A user can set the time of modification, but not the time of change. */
record FileStamp(long size, long inode, FileTime modified, FileTime changed) {
    /** Twice the longest tick of the clock that Linux stamps files with. */
    private static final Duration TICK = Duration.ofMillis(20);

    static FileStamp of(Path file) throws IOException {
        Map<String, Object> attributes = Files.readAttributes(file, "unix:size,ino,lastModifiedTime,ctime");
        return new FileStamp(
                (Long) requireNonNull(attributes.get("size")),
                (Long) requireNonNull(attributes.get("ino")),
                (FileTime) requireNonNull(attributes.get("lastModifiedTime")),
                (FileTime) requireNonNull(attributes.get("ctime")));
    }

    /** Waits until any further write would get another stamp. */
    void settle() {
        if (changed.toInstant().plus(TICK).isAfter(Instant.now())) {
            Uninterruptibles.sleepUninterruptibly(TICK);
        }
    }

    void requireUnchanged(Path file) throws IOException {
        if (!equals(of(file))) {
            throw new InvalidInputException("it changed while it was being read");
        }
    }

    String toText() {
        return "size %d\ninode %d\nmtime %s\nctime %s\n".formatted(size, inode, modified, changed);
    }
}
