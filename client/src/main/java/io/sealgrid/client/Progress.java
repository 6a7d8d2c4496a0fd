package io.sealgrid.client;

import io.sealgrid.proofs.Api;

/**
 * How far a sector has got.
 *
 * @param verified the partitions that have been proved and verified
 * @param partitions the partitions of the sector
 */
@Api
public record Progress(int verified, int partitions) {}
