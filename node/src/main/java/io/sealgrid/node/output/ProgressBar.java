package io.sealgrid.node.output;

import io.sealgrid.proofs.Quoting;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Shows one stage at a time: as a bar on a terminal, and elsewhere as a plain line every few seconds. Thread-safe. */
public final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\r\u001b[K";
    private static final Duration BAR_INTERVAL = Duration.ofMillis(100);
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(5);

    private final PrintWriter err;
    private final boolean terminal;
    private final LongSupplier nanoClock;
    private String shownStage = "";
    private long shownAt;
    private int shownPercent;
    private boolean lineOpen;

    public ProgressBar(PrintWriter err, boolean terminal, LongSupplier nanoClock) {
        this.err = err;
        this.terminal = terminal;
        this.nanoClock = nanoClock;
    }

    public synchronized void update(String stage, long done, long total) {
        int percent = total <= 0 ? 100 : (int) (100.0 * done / total);
        long now = nanoClock.getAsLong();
        if (stage.equals(shownStage)) {
            boolean due = percent == 100 || now - shownAt >= (terminal ? BAR_INTERVAL : LINE_INTERVAL).toNanos();
            if (percent <= shownPercent || !due) {
                return;
            }
        }
        shownStage = stage;
        shownAt = now;
        shownPercent = percent;
        show(Quoting.printable(stage), percent);
    }

    /** Clears an unfinished bar, so that other output starts on a clean line. The next update draws it again. */
    public synchronized void clear() {
        if (lineOpen) {
            err.print(CLEAR_LINE);
            err.flush();
            lineOpen = false;
        }
    }

    @Override
    public void close() {
        clear();
    }

    private void show(String stage, int percent) {
        if (terminal) {
            int filled = Math.clamp(percent * WIDTH / 100, 0, WIDTH);
            err.print(CLEAR_LINE
                    + "[%s%s] %3d%% %s".formatted("#".repeat(filled), "-".repeat(WIDTH - filled), percent, stage));
            lineOpen = percent < 100;
            if (!lineOpen) {
                err.println();
            }
        } else {
            err.println(stage + ": " + percent + "%");
        }
        err.flush();
    }
}
