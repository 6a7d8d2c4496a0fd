package io.sealgrid.node.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    private final StringWriter err = new StringWriter();
    private final AtomicLong seconds = new AtomicLong();

    @Test
    void withoutATerminalItWritesAFewPlainLines() {
        try (ProgressBar bar = bar(false)) {
            for (int done = 0; done <= 10; done++) {
                seconds.set(done);
                bar.update("loading", done, 10);
            }
            bar.update("loading", 10, 10);
            bar.update("proving", 0, 3);
        }

        assertThat(err).hasToString("loading: 0%\nloading: 50%\nloading: 100%\nproving: 0%\n");
    }

    @Test
    void onATerminalItKeepsFinishedBarsAndClearsTheOthers() {
        try (ProgressBar bar = bar(true)) {
            bar.update("loading", 1, 2);
            bar.update("loading", 2, 2);
            bar.update("proving", 0, 2);
        }

        assertThat(err.toString().replace("\r\u001b[K", "|"))
                .isEqualTo("|[###############---------------]  50% loading"
                        + "|[##############################] 100% loading\n"
                        + "|[------------------------------]   0% proving|");
    }

    private ProgressBar bar(boolean terminal) {
        return new ProgressBar(new PrintWriter(err), terminal, () -> seconds.get() * 1_000_000_000L);
    }
}
