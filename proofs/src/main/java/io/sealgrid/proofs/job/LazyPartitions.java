package io.sealgrid.proofs.job;

import io.sealgrid.proofs.r1cs.Assignment;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;

/** A job's partitions, each of which is built when it is asked for. */
public final class LazyPartitions extends AbstractList<Assignment> implements RandomAccess {
    private final int size;
    private final IntFunction<Assignment> build;

    public LazyPartitions(int size, IntFunction<Assignment> build) {
        this.size = size;
        this.build = build;
    }

    @Override
    public Assignment get(int partition) {
        return build.apply(Objects.checkIndex(partition, size));
    }

    @Override
    public int size() {
        return size;
    }
}
