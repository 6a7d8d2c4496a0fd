package io.sealgrid.kernels.internal.driver;

/**
 * The typed launcher of a kernel: a record that is named like it, and whose components are its parameters.
 *
 * <p>A {@link DeviceBuffer} is a pointer, a boolean or a number is an integer, and any other record stands for its own
 * components. An enum is no parameter, but picks a variant: {@code SumRuns(G1, ...)} launches {@code sum_runs_g1}. A test
 * compares every launcher with the CUDA source.
 */
public interface Kernel {
    int threadsPerBlock();
}
