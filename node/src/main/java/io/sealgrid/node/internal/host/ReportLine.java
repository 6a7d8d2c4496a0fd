package io.sealgrid.node.internal.host;

import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.Locale;

/** One line of the self-test's report. */
final class ReportLine {
    private ReportLine() {}

    static String of(boolean passed, String subject, String check, Duration taken, String detail) {
        return String.format(
                Locale.ROOT,
                "%s %s: %s (%.2f s)%s",
                passed ? "ok  " : "FAIL",
                subject,
                check,
                taken.toMillis() / 1e3,
                detail.isEmpty() ? "" : ": " + Quoting.printable(detail));
    }
}
