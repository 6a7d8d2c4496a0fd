package io.sealgrid.client;

import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.Api;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** A sector's Commit Phase 2 proof, every partition of which the client has verified. */
@Api
public final class SectorProof {
    private final List<PartitionReport> partitions;
    private final Duration elapsed;

    SectorProof(List<PartitionReport> partitions, Duration elapsed) {
        this.partitions = List.copyOf(partitions);
        this.elapsed = elapsed;
    }

    /**
     * {@return the proof: 192 bytes for each partition, in order} For a non-interactive sector these are the partition
     * proofs, which must still be aggregated before the chain accepts them.
     */
    public byte[] bytes() {
        return Bytes.concat(partitions.stream().map(PartitionReport::proof).toArray(byte[][]::new));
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
