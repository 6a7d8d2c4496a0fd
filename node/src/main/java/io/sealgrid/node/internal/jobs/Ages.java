package io.sealgrid.node.internal.jobs;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time, as people write and read them. */
public final class Ages {
    private static final Pattern FORM =
            Pattern.compile("(?=.)(?:(\\d{1,5})d)?(?:(\\d{1,6})h)?(?:(\\d{1,8})m(?:in)?)?(?:(\\d{1,9})s)?");

    private Ages() {}

    /** Reads {@code 90s}, {@code 2h}, {@code 1h30m} or {@code 7d}. */
    public static Duration parse(String text) {
        Matcher parts = FORM.matcher(text.replace(" ", "").toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new InvalidInputException(Quoting.quote(text) + " is not a length of time: write 90s, 30m, 2h or 7d");
        }
        return Duration.ofDays(number(parts, 1))
                .plusHours(number(parts, 2))
                .plusMinutes(number(parts, 3))
                .plusSeconds(number(parts, 4));
    }

    public static String format(Duration time) {
        if (time.toMinutes() < 2) {
            return String.format(Locale.ROOT, "%.1f s", Math.max(0, time.toMillis()) / 1e3);
        }
        if (time.toHours() < 2) {
            return time.toMinutes() + " min";
        }
        return time.toDays() < 2 ? time.toHours() + " h" : time.toDays() + " days";
    }

    private static long number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
    }
}
