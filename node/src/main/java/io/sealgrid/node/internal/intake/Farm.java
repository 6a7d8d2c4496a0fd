package io.sealgrid.node.internal.intake;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.internal.jobs.JobBoard;
import io.sealgrid.client.internal.jobs.JobDesk;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the intake needs of a {@link ProofClient}. */
public interface Farm {
    CompletableFuture<SectorProof> submit(ProofJob job, SubmitOptions options);

    /** Whether some device takes work of that circuit now. */
    boolean serves(CircuitId circuit);

    /** Lets the farm's other members see and cancel those jobs. */
    default void show(JobBoard board) {}

    static Farm of(ProofClient client) {
        return of(client, CircuitId.all());
    }

    /** For a node in this process. No other will come, so a job of any other circuit fails at once. */
    static Farm of(ProofClient client, List<CircuitId> circuits) {
        return new Farm() {
            @Override
            public CompletableFuture<SectorProof> submit(ProofJob job, SubmitOptions options) {
                if (!circuits.contains(job.circuit())) {
                    throw new ClusterException("no device serves %s: this process has a node for %s alone"
                            .formatted(job.circuit(), circuits));
                }
                return client.submit(job, options);
            }

            @Override
            public boolean serves(CircuitId circuit) {
                return client.serves(circuit);
            }

            @Override
            public void show(JobBoard board) {
                JobDesk.of(client).show(board);
            }
        };
    }
}
