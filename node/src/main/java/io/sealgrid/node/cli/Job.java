package io.sealgrid.node.cli;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.porep.Sector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A job that has been read and checked. */
record Job(String name, CircuitId circuit, int partitions, Supplier<Sector> sector) {
    /** A full-size partition takes about 1 MB of heap. */
    static final int MAX_KEPT_PARTITIONS = 320;

    static Job of(String name, Sector sector) {
        return new Job(name, sector.circuit(), sector.partitions().size(), () -> sector);
    }

    /**
     * Reads every file, and gives the jobs that are wanted. The later ones of a long list are not kept, but read again
     * when their turn comes.
     */
    static List<Job> readAll(
            List<Path> files,
            Function<Path, Sector> reader,
            Predicate<Job> wanted,
            Consumer<InvalidInputException> onRefusal) {
        List<Job> jobs = new ArrayList<>();
        int partitions = 0;
        for (Path file : files) {
            try {
                Job job = of(file.toString(), reader.apply(file));
                if (wanted.test(job)) {
                    partitions += job.partitions();
                    boolean keep = partitions <= MAX_KEPT_PARTITIONS || !JobFiles.isStored(file);
                    jobs.add(
                            keep
                                    ? job
                                    : new Job(job.name(), job.circuit(), job.partitions(), () -> reader.apply(file)));
                }
            } catch (InvalidInputException refusal) {
                onRefusal.accept(refusal);
            }
        }
        return jobs;
    }
}
