package io.sealgrid.node.damocles;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One line of a stream, which may be hundreds of megabytes long. It remembers its two ends: a request has only the keys
 * {@code id} and {@code task}, so its id is at one of them, whatever is wrong with the task.
 */
final class Line extends InputStream {
    static final int BUFFER_BYTES = 1 << 16;

    private static final int END_BYTES = 128;
    private static final Pattern ID_FIRST = Pattern.compile("^\\s*\\{\\s*\"id\"\\s*:\\s*([0-9]{1,20})\\s*[,}]");
    private static final Pattern ID_LAST = Pattern.compile(",\\s*\"id\"\\s*:\\s*([0-9]{1,20})\\s*}\\s*$");

    private final PushbackInputStream source;
    private final StringBuilder head = new StringBuilder();
    private final StringBuilder tail = new StringBuilder();
    private boolean ended;
    private boolean last;

    /** The source must be able to take back {@link #BUFFER_BYTES}. */
    Line(PushbackInputStream source) {
        this.source = source;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (ended || length == 0) {
            return ended ? -1 : 0;
        }
        int read = source.read(into, offset, Math.min(length, BUFFER_BYTES));
        int count = 0;
        while (count < read && into[offset + count] != '\n') {
            count++;
        }
        last = read < 0;
        ended = last || count < read;
        if (count < read) {
            source.unread(into, offset + count + 1, read - count - 1);
        }
        head.append(new String(into, offset, Math.min(count, END_BYTES - head.length()), ISO_8859_1));
        int kept = Math.min(count, END_BYTES);
        tail.append(new String(into, offset + count - kept, kept, ISO_8859_1));
        tail.delete(0, Math.max(0, tail.length() - END_BYTES));
        return count == 0 ? -1 : count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    /** Must come before the questions below. */
    void skipRest() throws IOException {
        transferTo(OutputStream.nullOutputStream());
    }

    Optional<BigInteger> id() {
        return Stream.of(ID_FIRST.matcher(head), ID_LAST.matcher(tail))
                .filter(Matcher::find)
                .map(found -> new BigInteger(found.group(1)))
                .findFirst();
    }

    boolean isBlank() {
        return head.toString().isBlank();
    }

    /** Whether the source has ended. */
    boolean isLast() {
        return last;
    }
}
