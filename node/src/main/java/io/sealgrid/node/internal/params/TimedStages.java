package io.sealgrid.node.internal.params;

import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.params.Progress;
import java.io.PrintWriter;
import java.util.Locale;

/** Progress for a log: a stage ends with the time that it took. */
final class TimedStages implements Progress {
    private final ProgressBar bar;
    private final PrintWriter err;
    private long stageStart;

    TimedStages(ProgressBar bar, PrintWriter err) {
        this.bar = bar;
        this.err = err;
    }

    @Override
    public void update(String stage, long done, long total) {
        if (done == 0) {
            stageStart = System.nanoTime();
        }
        if (done < total) {
            bar.update(stage, done, total);
        } else {
            err.println(
                    String.format(Locale.ROOT, "%s: done in %.1f s", stage, (System.nanoTime() - stageStart) / 1e9));
        }
    }
}
