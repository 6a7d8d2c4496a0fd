package io.sealgrid.proofs.params;

import static java.net.HttpURLConnection.HTTP_CLIENT_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_PARTIAL;

import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.host.Sizes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings a partly downloaded file to its end, over as many connections as that takes. It knows nothing of digests. */
final class Download {
    /**
     * @param silence how long a connection may give nothing
     * @param firstPause after a try that brought no new byte; it doubles each time
     */
    record Patience(Duration silence, Duration firstPause) {
        static final Patience DEFAULT = new Patience(Duration.ofMinutes(1), Duration.ofSeconds(1));
    }

    /** The sizes that the whole file can have. */
    record Bounds(long least, long most) {}

    /** An answer that another try would not change. */
    private static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        Refusal(String message) {
            super(message);
        }
    }

    static final int MAX_FRUITLESS_TRIES = 6;

    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final long UNKNOWN = -1;
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(?:(\\d{1,18})|\\*)");

    private final Gateway gateway;
    private final URI address;
    private final Bounds bounds;
    private final Patience patience;
    private final Progress progress;
    private final String stage;

    Download(Gateway gateway, String cid, Bounds bounds, Patience patience, Progress progress, String stage) {
        this.gateway = gateway;
        this.address = gateway.address(cid);
        this.bounds = bounds;
        this.patience = patience;
        this.progress = progress;
        this.stage = stage;
    }

    /**
     * Appends to the file. A fault of the disk is an {@link UncheckedIOException}, and is not tried again.
     *
     * @throws SourceFailure after a refusal, or too many tries without a new byte
     */
    void complete(FileChannel file, FileStore disk) throws IOException, InterruptedException {
        for (int fruitless = 0; ; ) {
            long before = file.size();
            try {
                request(file, disk);
                return;
            } catch (IOException failure) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                fruitless = file.size() > before ? 0 : fruitless + 1;
                if (failure instanceof Refusal || fruitless == MAX_FRUITLESS_TRIES) {
                    throw new SourceFailure(address + ": " + reason(failure), failure);
                }
                Thread.sleep(patience.firstPause().multipliedBy((1L << fruitless) / 2));
            }
        }
    }

    private static String reason(IOException failure) {
        return failure instanceof UnknownHostException
                ? "the name %s is unknown to DNS".formatted(failure.getMessage())
                : Objects.requireNonNullElse(failure.getMessage(), "the connection failed");
    }

    private void request(FileChannel file, FileStore disk) throws IOException {
        long have = file.size();
        HttpURLConnection connection = connect(have);
        try {
            int status = connection.getResponseCode();
            if (status == HTTP_OK) {
                // A server that ignores the range sends everything again.
                receive(connection, 0, connection.getContentLengthLong(), file, disk);
            } else if (status == HTTP_PARTIAL) {
                String header = String.valueOf(connection.getHeaderField("Content-Range"));
                Matcher range = CONTENT_RANGE.matcher(header);
                if (!range.matches() || Long.parseLong(range.group(1)) > have) {
                    throw new Refusal("asked for bytes from %d, it sends %s".formatted(have, Quoting.quote(header)));
                }
                long total = range.group(2) == null ? UNKNOWN : Long.parseLong(range.group(2));
                receive(connection, Long.parseLong(range.group(1)), total, file, disk);
            } else if (status != RANGE_NOT_SATISFIABLE || have < bounds.least()) {
                String answer = "it answers with HTTP status " + status;
                boolean passing =
                        status >= HTTP_INTERNAL_ERROR || status == HTTP_CLIENT_TIMEOUT || status == TOO_MANY_REQUESTS;
                throw passing ? new IOException(answer) : new Refusal(answer);
            }
        } finally {
            connection.disconnect();
        }
    }

    /** Not {@link java.net.http.HttpClient}, which waits for ever on a body that stalls. */
    private HttpURLConnection connect(long from) throws IOException {
        URI target = address;
        for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
            HttpURLConnection connection = (HttpURLConnection) target.toURL().openConnection(gateway.proxyFor(target));
            connection.setConnectTimeout((int) patience.silence().toMillis());
            connection.setReadTimeout((int) patience.silence().toMillis());
            // By itself it follows no redirect from http to https.
            connection.setInstanceFollowRedirects(false);
            // Given a choice, a gateway may wrap the file in a page or compress it.
            connection.setRequestProperty("Accept", "*/*");
            connection.setRequestProperty("Accept-Encoding", "identity");
            connection.setRequestProperty("Range", "bytes=" + from + "-");
            if (!REDIRECTS.contains(connection.getResponseCode())) {
                return connection;
            }
            String location = String.valueOf(connection.getHeaderField("Location"));
            connection.disconnect();
            target = redirect(target, location);
        }
        throw new Refusal("it redirects more than " + MAX_REDIRECTS + " times");
    }

    private static URI redirect(URI from, String location) throws Refusal {
        try {
            URI to = from.resolve(new URI(location));
            if (Gateway.isHttp(to)) {
                return to;
            }
        } catch (URISyntaxException _) {
            // Refused below.
        }
        throw new Refusal("it redirects to %s, which is no HTTP address".formatted(Quoting.quote(location)));
    }

    private void receive(HttpURLConnection connection, long start, long total, FileChannel file, FileStore disk)
            throws IOException {
        if (total != UNKNOWN && (total < bounds.least() || total > bounds.most())) {
            throw new Refusal(
                    "it offers %d bytes, but the file has %d to %d".formatted(total, bounds.least(), bounds.most()));
        }
        long expected = total == UNKNOWN ? bounds.least() : total;
        long have = file.size();
        if (expected - have > disk.getUsableSpace()) {
            throw new UncheckedIOException(new IOException(
                    "%s remains to be fetched, but the disk has only %s free; free some space, or link the file's name to a larger disk"
                            .formatted(Sizes.format(expected - have), Sizes.format(disk.getUsableSpace()))));
        }
        byte[] buffer = new byte[1 << 18];
        try (InputStream body = connection.getInputStream()) {
            for (long at = start; ; ) {
                int length = body.read(buffer);
                if (length < 0) {
                    break;
                } else if (at + length > bounds.most()) {
                    throw new Refusal(
                            "it sends more than the %d bytes that the file can have".formatted(bounds.most()));
                }
                int known = Math.clamp(have - at, 0, length);
                write(file, ByteBuffer.wrap(buffer, known, length - known));
                at += length;
                have = Math.max(have, at);
                progress.update(stage, Math.min(have, expected), expected);
            }
        }
        if (have < expected) {
            throw new EOFException("the connection ended after %d of %d bytes".formatted(have, expected));
        }
    }

    private static void write(FileChannel file, ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
