package io.sealgrid.proofs.params;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/**
 * Computes Filecoin's digest of a file, {@code b2sum FILE | cut -c1-32}, and remembers it until the file changes. The
 * records are not kept beside the files, whose folder may be read-only or shared with other users.
 */
final class Digests {
    private static final String VERSION_LINE = "sealgrid digest 1\n";
    private static final int DIGEST_BYTES = 16;
    private static final int BUFFER_BYTES = 1 << 20;

    private final Path records;

    Digests(Path records) {
        this.records = records;
    }

    /** In {@code $XDG_CACHE_HOME}, which counts only if it is absolute, or else in {@code ~/.cache}. */
    static Digests inUserCache() {
        Path cache = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
        return new Digests((cache.isAbsolute() ? cache : Path.of(System.getProperty("user.home"), ".cache"))
                .resolve("sealgrid/digests"));
    }

    Path records() {
        return records;
    }

    static String of(byte[] content) {
        Blake2bDigest hash = new Blake2bDigest();
        hash.update(content, 0, content.length);
        return finish(hash);
    }

    /** The digest of a file that has this stamp. {@code beginHashing} is called only if no record serves. */
    String of(Path file, FileStamp stamp, Supplier<LongConsumer> beginHashing) throws IOException {
        Path record = recordOf(file);
        String heading = heading(stamp);
        Optional<String> known = recall(record, heading);
        if (known.isPresent()) {
            return known.get();
        }
        stamp.settle();
        String digest = hash(file, beginHashing.get());
        stamp.requireUnchanged(file);
        store(record, heading + digest + "\n");
        return digest;
    }

    /** For a file that was hashed under another name. Renaming gives it a new stamp. */
    void remember(Path file, String digest) throws IOException {
        FileStamp stamp = FileStamp.of(file);
        stamp.settle();
        store(recordOf(file), heading(stamp) + digest + "\n");
    }

    private Path recordOf(Path file) throws IOException {
        return records.resolve(
                Hashing.sha256().hashString(file.toRealPath().toString(), UTF_8).toString());
    }

    private static String heading(FileStamp stamp) {
        return VERSION_LINE + stamp.toText() + "blake2b ";
    }

    static String hash(Path file, LongConsumer bytesDone) throws IOException {
        Blake2bDigest hash = new Blake2bDigest();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(file)) {
            for (int length; (length = in.read(buffer)) >= 0; ) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                hash.update(buffer, 0, length);
                bytesDone.accept(length);
            }
        }
        return finish(hash);
    }

    private static String finish(Blake2bDigest hash) {
        byte[] digest = new byte[hash.getDigestSize()];
        hash.doFinal(digest, 0);
        return HexFormat.of().formatHex(digest, 0, DIGEST_BYTES);
    }

    private static Optional<String> recall(Path record, String heading) {
        try {
            return Optional.of(Files.readString(record, US_ASCII))
                    .filter(text -> text.startsWith(heading))
                    .map(text -> text.substring(heading.length()).strip())
                    .filter(digest -> digest.matches("[0-9a-f]{32}"));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private void store(Path record, String text) {
        try {
            Files.createDirectories(records);
            try (PendingFile pending = new PendingFile(record)) {
                pending.write(ByteBuffer.wrap(text.getBytes(US_ASCII)), 0);
                pending.publish();
            }
        } catch (IOException e) {
            System.getLogger(Digests.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "The digest will be checked again next time, for it cannot be stored: {0}",
                            FileFailures.describe(records, e));
        }
    }
}
