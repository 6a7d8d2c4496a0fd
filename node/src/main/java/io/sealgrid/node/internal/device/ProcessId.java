package io.sealgrid.node.internal.device;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One process of one host, told from any that later gets its number. {@link ProcessHandle} will not do: it counts a zombie as
 * alive, and its start time moves with the clock.
 *
 * @param boot the kernel's random id for this run of the host
 * @param startTicks since that boot
 */
public record ProcessId(String boot, long pid, long startTicks) {
    private static final Pattern TEXT = Pattern.compile("([0-9a-f-]{36})\\.(\\d{1,10})\\.(\\d{1,18})");

    // Fields of /proc/PID/stat, counted from the one after the name.
    private static final int STATE = 0;
    private static final int THREADS = 17;
    private static final int START = 19;

    /** Empty if no such process runs here, or this user may not see it. */
    public static Optional<ProcessId> of(long pid) throws IOException {
        String boot =
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        String stat;
        try {
            stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        }
        List<String> fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
        // The first thread may be a zombie while others still have the card.
        boolean ended = fields.get(STATE).matches("[ZX]") && Integer.parseInt(fields.get(THREADS)) <= 1;
        return ended ? Optional.empty() : Optional.of(new ProcessId(boot, pid, Long.parseLong(fields.get(START))));
    }

    /** Reads what {@link #toString} writes. */
    public static Optional<ProcessId> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(
                        new ProcessId(parts.group(1), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3))))
                : Optional.empty();
    }

    boolean runsHere() throws IOException {
        return of(pid).filter(this::equals).isPresent();
    }

    @Override
    public String toString() {
        return boot + "." + pid + "." + startTicks;
    }
}
