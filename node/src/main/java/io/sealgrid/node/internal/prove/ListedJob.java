package io.sealgrid.node.internal.prove;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A job that has been read and checked. Its source stays a path, whose bytes a string may not be able to hold. */
record ListedJob(Path source, CircuitId circuit, int partitions, Supplier<ProofJob> sector) {
    static final int MAX_KEPT_MEGABYTES = 320;

    static ListedJob of(Path source, ProofJob sector) {
        return new ListedJob(source, sector.circuit(), sector.partitions().size(), () -> sector);
    }

    String name() {
        return source.toString();
    }

    /** About the heap that it takes while it is with the farm. */
    int megabytes() {
        return partitions * circuit.partitionMegabytes();
    }

    /**
     * Reads every file, and gives the jobs that are wanted. The later ones of a long list are not kept, but read again
     * when their turn comes.
     */
    static List<ListedJob> readAll(
            List<Path> files,
            Function<Path, ProofJob> reader,
            Predicate<ListedJob> wanted,
            Consumer<InvalidInputException> onRefusal) {
        List<ListedJob> jobs = new ArrayList<>();
        int megabytes = 0;
        for (Path file : files) {
            try {
                ListedJob job = of(file, reader.apply(file));
                if (wanted.test(job)) {
                    megabytes += job.megabytes();
                    boolean keep = megabytes <= MAX_KEPT_MEGABYTES || !JobFiles.isStored(file);
                    jobs.add(
                            keep
                                    ? job
                                    : new ListedJob(file, job.circuit(), job.partitions(), () -> reader.apply(file)));
                }
            } catch (InvalidInputException refusal) {
                onRefusal.accept(refusal);
            }
        }
        return jobs;
    }
}
