package io.sealgrid.kernels;

/**
 * A prover's memory plan, in bytes.
 *
 * @param deviceBytes all that it takes on the device, the driver's own share included
 * @param residentSrsBytes the part of the SRS that stays on the device
 * @param streamedSrsBytes the part that is uploaded again for each use; b_g1, which a random blinding spares, is not counted
 */
public record MemoryUse(long deviceBytes, long residentSrsBytes, long streamedSrsBytes) {}
