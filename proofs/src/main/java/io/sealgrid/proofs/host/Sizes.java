package io.sealgrid.proofs.host;

import java.util.Locale;

/** Writes sizes for messages. */
public final class Sizes {
    private Sizes() {}

    /** Such as {@code 44.1 GiB} or {@code 12 bytes}. */
    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " bytes";
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.scalb(1.0, 10 * unit), "KMGTPE".charAt(unit - 1));
    }
}
