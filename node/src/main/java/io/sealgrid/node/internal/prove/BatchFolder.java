package io.sealgrid.node.internal.prove;

import static java.util.Comparator.comparing;

import io.sealgrid.node.internal.intake.HeapCost;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.porep.Sector;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A folder of jobs as one batch, in the order of the sectors' numbers, as Lotus and Curio send theirs. */
final class BatchFolder {
    private final List<Path> files;
    private final JobOptions options;
    private final Progress progress;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(SealStatement statement, byte[] proof) {}

    BatchFolder(Path folder, JobOptions options, Progress progress) {
        this.files = JobFiles.expand(List.of(folder));
        this.options = options;
        this.progress = progress;
    }

    SealBatch withoutProofs() {
        return batchOf(read(_ -> new byte[0]));
    }

    /** From the folder to which {@code prove --out} wrote them. */
    SealBatch withProofs(Path folder) {
        List<Entry> entries = read(job -> ProofFile.read(ProofFolder.fileOf(folder, job)));
        return batchOf(entries).withProofs(entries.stream().map(Entry::proof).toList());
    }

    private static SealBatch batchOf(List<Entry> entries) {
        return SealBatch.of(entries.stream().map(Entry::statement).toList());
    }

    /** Goes on past a bad file, so as to name them all. */
    private List<Entry> read(Function<Path, byte[]> proofOf) {
        NavigableMap<Path, Entry> entries = new ConcurrentSkipListMap<>();
        NavigableMap<Path, String> faults = new ConcurrentSkipListMap<>();
        LongConsumer done = progress.begin("reading the jobs", files.size());
        new Workers(readers()).forRanges(files.size(), 1, (index, _) -> {
            Path file = files.get((int) index);
            try {
                entries.put(file, new Entry(statementOf(file), proofOf.apply(file)));
            } catch (InvalidInputException fault) {
                faults.put(file, String.valueOf(fault.getMessage()));
            }
            done.accept(1);
        });
        if (!faults.isEmpty()) {
            throw new InvalidInputException("%d of %d jobs cannot go into the batch: %s"
                    .formatted(faults.size(), files.size(), String.join("; ", faults.values())));
        }
        return entries.values().stream()
                .sorted(comparing(entry -> entry.statement().sector(), Long::compareUnsigned))
                .toList();
    }

    /** As many as fit the heap with room to spare, since a job's size shows only once it has been read. */
    private static int readers() {
        long fitting = Runtime.getRuntime().maxMemory() * 3 / 4 / HeapCost.ANY_SECTOR;
        return Math.clamp(fitting, 1, Workers.all().threads());
    }

    private SealStatement statementOf(Path file) {
        ProofJob job = options.read(file);
        if (job instanceof Sector sector) {
            return sector.statement();
        }
        throw new InvalidInputException("%s: the chain takes no aggregate of %s".formatted(file, job.circuit()));
    }
}
