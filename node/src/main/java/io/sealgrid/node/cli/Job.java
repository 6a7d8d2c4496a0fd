package io.sealgrid.node.cli;

import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.porep.Sector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A job that has been read and checked. */
record Job(String name, CircuitId circuit, int partitions, Supplier<Sector> sector) {
    /** A full-size partition takes about 1 MB of heap. */
    static final int MAX_KEPT_PARTITIONS = 320;

    static Job of(String name, Sector sector) {
        return new Job(name, sector.circuit(), sector.partitions().size(), () -> sector);
    }

    /** Reads every file. The later ones of a long list are not kept, but read again when their turn comes. */
    static List<Job> readAll(List<Path> files, Function<Path, Sector> reader) {
        List<Job> jobs = new ArrayList<>();
        int partitions = 0;
        for (Path file : files) {
            Job job = of(file.toString(), reader.apply(file));
            partitions += job.partitions();
            // A pipe can be read only once.
            boolean keep = partitions <= MAX_KEPT_PARTITIONS || !Files.isRegularFile(file);
            jobs.add(keep ? job : new Job(job.name(), job.circuit(), job.partitions(), () -> reader.apply(file)));
        }
        return jobs;
    }
}
