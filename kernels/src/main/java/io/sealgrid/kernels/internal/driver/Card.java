package io.sealgrid.kernels.internal.driver;

/**
 * What the kernels' host code must know of a GPU.
 *
 * @param ordinal its place among the visible GPUs
 * @param architecture 90 for sm_90
 */
public record Card(int ordinal, String name, int architecture, int multiprocessors, String pciBusId) {}
