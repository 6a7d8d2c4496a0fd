package io.sealgrid.node.internal.demo;

import com.google.common.io.Resources;
import io.sealgrid.client.Priority;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.JobRequest;
import io.sealgrid.node.internal.intake.Payload;
import io.sealgrid.proofs.input.JobReader;
import io.sealgrid.proofs.job.ProofJob;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/**
 * One job that the demo submits again and again.
 *
 * @param everySeconds how often
 * @param atOnce no further one comes while so many are unfinished, so a slow host is not buried
 */
public record DemoFeed(ProofJob job, int everySeconds, int atOnce) {
    /** The sector, with a Window PoSt now and then and a Winning PoSt each epoch. */
    public static List<DemoFeed> around(ProofJob sector) throws IOException {
        return List.of(
                new DemoFeed(sector, 5, 3),
                new DemoFeed(bundled("window-2KiB-three-partitions"), 12, 1),
                new DemoFeed(bundled("winning-2KiB"), 30, 1));
    }

    /** Is called once a second. */
    void tick(long second, Intake intake) {
        var kind = job.circuit().kind();
        if (second % everySeconds == 0
                && intake.unfinished().stream()
                                .filter(other -> other.kind() == kind)
                                .count()
                        < atOnce) {
            intake.submit(new JobRequest(
                    kind,
                    "demo-" + (second / everySeconds + 1),
                    Priority.NORMAL,
                    Optional.empty(),
                    SubmitOptions.defaults().withReuse(false),
                    Payload.of(job)));
        }
    }

    private static ProofJob bundled(String name) throws IOException {
        try (InputStream in =
                Resources.getResource(DemoFeed.class, name + ".json.xz").openStream()) {
            return JobReader.read(in);
        }
    }
}
