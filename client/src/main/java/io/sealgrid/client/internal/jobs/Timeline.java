package io.sealgrid.client.internal.jobs;

import com.google.common.base.Ascii;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.internal.wire.JobMessages.Attempt;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Stage;
import io.sealgrid.client.messages.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where and when the partitions of one job have been tried. Thread-safe. */
public final class Timeline {
    static final int LONGEST_REASON = 1000;

    /** One partition on one device. */
    public final class Try {
        private final Attempt.Builder attempt;

        private Try(Attempt.Builder attempt) {
            this.attempt = attempt;
        }

        /** The refusal says what the client found wrong with a proof. */
        public void end(Reply reply, Optional<Reply.Refused> refusal) {
            synchronized (Timeline.this) {
                attempt.setEndedMillis(System.currentTimeMillis());
                running--;
                if (reply instanceof Reply.Refused refused) {
                    refused(refused);
                } else if (refusal.isPresent()) {
                    refused(refusal.get());
                } else if (reply instanceof Reply.Proved proved) {
                    proved(proved);
                }
            }
        }

        /** Does nothing after {@link #end}. */
        public void drop() {
            synchronized (Timeline.this) {
                if (attempt.getEndedMillis() == 0) {
                    attempt.setEndedMillis(System.currentTimeMillis()).setOutcome(Attempt.Outcome.DROPPED);
                    running--;
                }
            }
        }

        private void refused(Reply.Refused refused) {
            switch (refused.cause()) {
                // The device only passed it on.
                case BUSY, UNAVAILABLE -> tries.remove(this);
                case BAD_INPUT -> failed(refused.reason());
                case FAULT -> failed("the device " + refused.reason());
                case LOST -> failed("its node " + refused.reason());
            }
        }

        private void failed(String reason) {
            attempt.setOutcome(Attempt.Outcome.FAILED).setReason(Ascii.truncate(reason, LONGEST_REASON, "..."));
        }

        private void proved(Reply.Proved proved) {
            done.set(attempt.getPartition());
            deviceTime = deviceTime.plus(DeviceTime.of(proved.spans()));
            attempt.setOutcome(proved.reused() ? Attempt.Outcome.REUSED : Attempt.Outcome.PROVED)
                    .addAllStages(
                            stages(proved.spans(), 1000 * (attempt.getEndedMillis() - attempt.getStartedMillis())));
        }
    }

    private final List<Try> tries = new ArrayList<>();
    private final BitSet done = new BitSet();
    private int running;
    private Duration deviceTime = Duration.ZERO;

    public synchronized Try begin(int partition, Pair pair) {
        Try begun = new Try(Attempt.newBuilder()
                .setPartition(partition)
                .setNode(pair.nodeName())
                .setDevice(pair.device().id())
                .setStartedMillis(System.currentTimeMillis()));
        tries.add(begun);
        running++;
        return begun;
    }

    /** Fills in the job's progress, and returns whether it is past waiting for a device. */
    synchronized boolean describe(Job.Builder job) {
        job.setPartitionsDone(done.cardinality())
                .setGpuMillis(deviceTime.toMillis())
                .setStartedMillis(tries.isEmpty() ? 0 : tries.getFirst().attempt.getStartedMillis());
        return running > 0 || (!done.isEmpty() && done.cardinality() == job.getPartitions());
    }

    synchronized List<Attempt> attempts() {
        return tries.stream().map(one -> one.attempt.build()).toList();
    }

    /** The node's clock is not the client's, so the last stage is taken to end when its proof came. */
    private static Collection<Stage> stages(List<Reply.Span> spans, long lengthMicros) {
        long last = spans.stream().mapToLong(Reply.Span::endNanos).max().orElse(0);
        Map<String, Stage> stages = new LinkedHashMap<>();
        for (Reply.Span span : spans) {
            Stage stage = Stage.newBuilder()
                    .setName(span.stage().intern())
                    .setLane(span.lane().intern())
                    .setStartMicros(Math.max(0, lengthMicros - (last - span.startNanos()) / 1000))
                    .setEndMicros(Math.max(0, lengthMicros - (last - span.endNanos()) / 1000))
                    .build();
            stages.merge(
                    span.stage(),
                    stage,
                    (one, other) -> one.toBuilder()
                            .setStartMicros(Math.min(one.getStartMicros(), other.getStartMicros()))
                            .setEndMicros(Math.max(one.getEndMicros(), other.getEndMicros()))
                            .build());
        }
        return stages.values();
    }
}
