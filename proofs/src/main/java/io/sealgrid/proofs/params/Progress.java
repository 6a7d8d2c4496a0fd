package io.sealgrid.proofs.params;

import java.util.function.LongConsumer;

/** Follows the long stages of checking, loading, making and writing parameters. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (_, _, _) -> {};

    /**
     * Called from any thread, but by one at a time. A stage starts at 0 and, unless it fails, ends at its total.
     *
     * @param stage such as "loading porep-32GiB"
     */
    void update(String stage, long done, long total);

    /** Begins a stage, and gives a thread-safe counter for the work done in it. */
    default LongConsumer begin(String stage, long total) {
        update(stage, 0, total);
        return new LongConsumer() {
            private long done;

            @Override
            public synchronized void accept(long more) {
                done += more;
                update(stage, done, total);
            }
        };
    }
}
