package io.sealgrid.node.internal.journal;

import io.sealgrid.client.internal.wire.JobMessages.Attempt;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Stage;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Finished jobs of every sort, the same for each seed. The kept journal holds some, so they must not change. */
final class SampleJobs {
    static final long SPAN_MILLIS = 3 * 86_400_000L;
    static final List<String> KINDS = List.of("porep", "snap", "window", "winning");
    static final List<String> REQUESTS = List.of("", "Porep-1000-7", "100%_!", "<b>Ünïcode</b>", "it's 12");

    private SampleJobs() {}

    static List<Job> of(long seed, int count, long startMillis) {
        Random random = new Random(seed);
        return Stream.generate(() -> job(random, startMillis)).limit(count).toList();
    }

    static <T> T oneOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Job job(Random random, long startMillis) {
        // Whole hours, so that many jobs share a time.
        long submitted = startMillis + random.nextInt(72) * 3_600_000L;
        String kind = oneOf(KINDS, random);
        Job.Builder job = Job.newBuilder()
                .setId(new UUID(random.nextLong(), random.nextLong()).toString())
                .setKind(kind)
                .setCircuit(kind + "-32GiB")
                .setRequest(oneOf(REQUESTS, random))
                .setSubmitter("gateway@miner1")
                .setState(oneOf(List.of(Job.State.PROVED, Job.State.FAILED, Job.State.CANCELLED), random))
                .setReason("because")
                .setPartitions(10)
                .setPartitionsDone(random.nextInt(11))
                .setSubmittedMillis(submitted)
                .setStartedMillis(submitted + 5)
                .setEndedMillis(submitted + 10 + random.nextInt(9_000_000))
                .setGpuMillis(random.nextInt(9000))
                .addAttempts(Attempt.newBuilder()
                        .setPartition(3)
                        .setNode("10.0.0.1:47500")
                        .setDevice("GPU-0")
                        .setStartedMillis(submitted + 5)
                        .setEndedMillis(submitted + 9)
                        .setOutcome(Attempt.Outcome.PROVED)
                        .addStages(Stage.newBuilder()
                                .setName("ntt")
                                .setLane("kernel")
                                .setEndMicros(4000)));
        if (random.nextInt(5) > 0) {
            job.setMiner(1000 + random.nextInt(3)).setSector(random.nextInt(20) - 1);
        }
        return job.build();
    }
}
