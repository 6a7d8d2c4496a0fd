package io.sealgrid.kernels;

import io.sealgrid.proofs.groth16.Proof;
import java.util.List;

/**
 * A partition's proof, and what it cost. Work that several partitions shared is counted for only one of them.
 *
 * @param uploadedBytes copied from the host to the device
 */
public record PartitionProof(Proof proof, List<Span> spans, long uploadedBytes) {}
