package io.sealgrid.kernels;

/**
 * What a node advertises about a device.
 *
 * @param id {@code cpu}, or a GPU's UUID as {@code nvidia-smi -L} prints it
 */
public record DeviceInfo(String id, String name, long memoryBytes, boolean gpu) {}
