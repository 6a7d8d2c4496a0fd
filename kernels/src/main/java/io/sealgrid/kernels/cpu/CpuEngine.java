package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.Span;
import io.sealgrid.kernels.pipeline.Engine;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.QuerySums;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.NotEnoughMemoryException;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Proves one partition at a time on all its threads. A second slot lets the next witness be ready by then. */
final class CpuEngine implements Engine {
    private static final int SLOTS = 2;

    private final List<ProvingKey> keys;
    private final Workers workers;
    private final MemoryUse memory;
    private final MemoryBlock witnesses;
    private final List<Slot> slots = new ArrayList<>();

    CpuEngine(List<ProvingKey> keys, Workers workers, HostMemory host) {
        this.keys = List.copyOf(keys);
        this.workers = workers;
        long witnessBytes = largest(Witness::bytes);
        long workBytes = SLOTS * witnessBytes + largest(CpuSums::peakBytes);
        long srsBytes =
                keys.stream().mapToLong(key -> KeyLayout.of(key).bytes()).sum();
        memory = new MemoryUse(srsBytes + workBytes, srsBytes, 0);
        try {
            host.require(workBytes, "besides the SRS, proving on the CPU");
            witnesses = MemoryBlock.allocate(SLOTS * witnessBytes);
        } catch (NotEnoughMemoryException e) {
            throw new DeviceException(String.valueOf(e.getMessage()), e);
        }
        for (int i = 0; i < SLOTS; i++) {
            slots.add(new CpuSlot(witnesses.segment().asSlice(i * witnessBytes, witnessBytes)));
        }
    }

    @Override
    public List<Slot> slots() {
        return List.copyOf(slots);
    }

    @Override
    public MemoryUse memory() {
        return memory;
    }

    @Override
    public void close() {
        witnesses.close();
    }

    private long largest(ToLongFunction<Circuit> bytes) {
        return keys.stream().map(ProvingKey::circuit).mapToLong(bytes).max().orElse(0);
    }

    private final class CpuSlot implements Slot {
        private final MemorySegment witnessMemory;
        private @Nullable ProvingKey key;

        CpuSlot(MemorySegment witnessMemory) {
            this.witnessMemory = witnessMemory;
        }

        @Override
        public void prepare(ProvingKey newKey, Assignment assignment, Executor witnessPool) {
            checkArgument(keys.contains(newKey), "the prover was not started with this key of %s", newKey.circuit());
            key = newKey;
            WitnessSolver.solve(newKey.circuit(), assignment, Witness.in(newKey.circuit(), witnessMemory), witnessPool);
        }

        @Override
        public Supplier<Result> start(List<Section> sections) {
            ProvingKey current = requireNonNull(key);
            List<Span> spans = new ArrayList<>();
            QuerySums sums = CpuSums.of(
                    current.srs(), Witness.in(current.circuit(), witnessMemory), sections, workers, spans::add);
            return () -> new Result(sums, spans, 0);
        }
    }
}
