package io.sealgrid.client;

/**
 * How far a sector has got.
 *
 * @param verified the partitions that have been proved and verified
 * @param partitions the partitions of the sector
 */
public record Progress(int verified, int partitions) {}
