package io.sealgrid.proofs.aggregate;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.internal.pairing.Vectors;
import io.sealgrid.proofs.internal.snarkpack.AggregateProver;
import io.sealgrid.proofs.internal.snarkpack.AggregateVerifier;
import io.sealgrid.proofs.internal.snarkpack.Groth16Sum;
import io.sealgrid.proofs.internal.snarkpack.InnerProductSrs;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks SnarkPack aggregates, on all processors and with no GPU. Thread-safe. It keeps the part of the {@code
 * .srs} file that its largest batch needed, 11 MB at most.
 *
 * {@snippet :
 * byte[] aggregate = new Aggregator(params).aggregate(SealBatch.of(statements).withProofs(proofs));
 * }
 *
 * <p>A parameter file that is missing, damaged or not official gives an {@link InvalidInputException} that names it.
 * Interrupting the calling thread gives a {@link CancellationException}.
 */
@Api
public final class Aggregator {
    private final ParameterFolder folder;
    private final Workers workers = Workers.all();
    private @Nullable InnerProductSrs loaded;

    /** For a folder with the official {@code .srs} file, and the {@code .vk} file of each sector size in use. */
    public Aggregator(Path params) {
        this(params, false);
    }

    /** With {@code allowTestParams}, no digest is checked. The chain rejects aggregates made with test parameters. */
    public Aggregator(Path params, boolean allowTestParams) {
        folder = new ParameterFolder(params, allowTestParams);
    }

    /** Loads what a batch needs of the {@code .srs} file, so that a fault of it shows before the sectors are proved. */
    public void prepare(SealBatch batch) {
        srs(batch.partitions(), Progress.NONE);
    }

    /** The same as {@link #aggregate(SealBatch, Progress)}, unobserved. */
    public byte[] aggregate(SealBatch batch) {
        return aggregate(batch, Progress.NONE);
    }

    /**
     * Verifies every proof of a batch, aggregates them, and verifies the aggregate.
     *
     * @return the bytes that the chain takes
     * @throws BadProofsException if any sector's proof is bad
     */
    public byte[] aggregate(SealBatch batch, Progress progress) {
        if (batch.proofs().isEmpty()) {
            throw new InvalidInputException("the batch has no proofs to aggregate");
        }
        Groth16Sum equation = equation(batch);
        InnerProductSrs srs = srs(batch.partitions(), progress);
        BatchCheck.Checked checked = BatchCheck.run(
                batch,
                equation,
                new Vectors(workers),
                progress.begin("checking the proofs", batch.sectors().size()));
        byte[] aggregate = new AggregateProver(
                        srs, workers, progress.begin("aggregating", AggregateProver.work(batch.partitions())))
                .prove(equation, batch.binding(), checked.proofs(), checked.inputs());
        try {
            if (new AggregateVerifier(srs, workers).verify(equation, batch.binding(), aggregate, checked.inputs())) {
                return aggregate;
            }
        } catch (InvalidInputException outsideItsGroups) {
            throw unusableSrs("the aggregate made with it is malformed", outsideItsGroups);
        }
        throw unusableSrs("the aggregate made with it does not verify", null);
    }

    /** The same as {@link #verify(SealBatch, byte[], Progress)}, unobserved. */
    public boolean verify(SealBatch batch, byte[] aggregate) {
        return verify(batch, aggregate, Progress.NONE);
    }

    /**
     * Whether an aggregate proves exactly these sectors, in this order and in the batch's version. The batch needs no
     * proofs. Bytes that are no aggregate at all give false too.
     */
    public boolean verify(SealBatch batch, byte[] aggregate, Progress progress) {
        Groth16Sum equation = equation(batch);
        AggregateVerifier verifier = new AggregateVerifier(srs(AggregateVerifier.SRS_PROOFS, progress), workers);
        LongConsumer sectorsDone = progress.begin("verifying", batch.sectors().size());
        List<List<List<Fr>>> inputs = new Vectors(workers)
                .generate(batch.sectors().size(), i -> {
                    List<List<Fr>> own = BatchCheck.publicInputs(batch.sectors().get(i));
                    sectorsDone.accept(1);
                    return own;
                });
        try {
            return verifier.verify(equation, batch.binding(), aggregate, BatchCheck.joined(inputs, own -> own));
        } catch (InvalidInputException malformed) {
            return false;
        }
    }

    private Groth16Sum equation(SealBatch batch) {
        return new Groth16Sum(
                folder.verifyingKey(batch.sealProof().circuit()),
                batch.sectors().getFirst().publicInputs(0).size());
    }

    private synchronized InnerProductSrs srs(int proofs, Progress progress) {
        if (loaded == null || loaded.proofs() < proofs) {
            folder.checkAggregationFile(progress);
            try (FileChannel file = FileChannel.open(folder.aggregationFile())) {
                loaded = InnerProductSrs.read(file, proofs, workers);
            } catch (IOException | InvalidInputException e) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                throw unusableSrs(
                        e instanceof IOException io
                                ? FileFailures.explain(folder.aggregationFile(), io)
                                : String.valueOf(e.getMessage()),
                        e);
            }
        }
        return loaded;
    }

    private InvalidInputException unusableSrs(String reason, @Nullable Exception cause) {
        InvalidInputException refusal = new InvalidInputException(
                Quoting.printable("cannot use %s for aggregation: %s".formatted(folder.aggregationFile(), reason)));
        refusal.initCause(cause);
        return refusal;
    }
}
