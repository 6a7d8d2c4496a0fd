package io.sealgrid.client;

import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A sector's Commit Phase 2 proof, every partition of which the client has verified. */
@Api
public final class SectorProof {
    private final List<PartitionReport> partitions;
    private final Duration elapsed;
    private final Supplier<byte[]> chainBytes;

    SectorProof(List<PartitionReport> partitions, Duration elapsed, Function<byte[], Supplier<byte[]>> forChain) {
        this.partitions = List.copyOf(partitions);
        this.elapsed = elapsed;
        chainBytes = forChain.apply(bytes());
    }

    /**
     * {@return the proof: 192 bytes for each partition, in order} A batch needs these, but the chain does not take them
     * for a non-interactive sector: see {@link #chainBytes}.
     */
    public byte[] bytes() {
        return Bytes.concat(partitions.stream().map(PartitionReport::proof).toArray(byte[][]::new));
    }

    /**
     * {@return what the chain takes for this job alone} That is the verified aggregate of a non-interactive sector, and
     * the {@linkplain #bytes bytes} of any other job. Unless the job was submitted {@linkplain
     * SubmitOptions#withAggregation with aggregation}, the first call aggregates, on the calling thread.
     *
     * @throws InvalidInputException if that finds the {@code .srs} file at fault
     */
    public byte[] chainBytes() {
        return chainBytes.get().clone();
    }

    /** {@return the {@linkplain #bytes bytes} in lower-case hex} */
    public String hex() {
        return HexFormat.of().formatHex(bytes());
    }

    /** {@return the time from submission until the last partition was verified} */
    public Duration elapsed() {
        return elapsed;
    }

    /** {@return a report for each partition, in order} */
    public List<PartitionReport> partitions() {
        return partitions;
    }
}
