package io.sealgrid.node.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SrsStoreTest {
    private static final CircuitId POREP = CircuitId.parse("porep-2KiB");
    private static final CircuitId SNAP = CircuitId.parse("snap-2KiB");
    private static final CircuitId WINDOW = CircuitId.parse("window-2KiB");
    private static final CircuitId WINNING = CircuitId.parse("winning-2KiB");
    private static final List<CircuitId> ALL = List.of(POREP, SNAP, WINDOW, WINNING);
    private static final Set<CircuitId> ANY = Set.copyOf(ALL);

    private final HollowKeys keys = new HollowKeys();

    @Test
    void startsWithWhatIsKeptAndWhatElseFits() {
        SrsStore store = store(bytes(POREP, WINDOW, WINNING), Set.of(WINDOW));

        assertThat(keys.inMemory()).containsExactly(POREP, WINDOW, WINNING);
        assertThat(store.served()).extracting(ServedKey::circuit).isEqualTo(ALL);
        store.close();
        assertThat(keys.inMemory()).isEmpty();
    }

    @Test
    void aBudgetThatCannotServeEveryCircuitIsRefusedBeforeAnyLoad() {
        assertThatThrownBy(() -> store(bytes(POREP, WINDOW, WINNING) - 1, Set.of(WINDOW)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("is too little");
        assertThat(keys.loads).isEmpty();
    }

    @Test
    void theDefaultBudgetLeavesRoomForTheHeapAndTheWitnessesButServesEveryCircuit() {
        long plenty = 1L << 40;
        Device cpu = new CpuDevice();

        assertThat(SrsBudget.AUTOMATIC.bytesFor(ALL, Collections.nCopies(8, cpu), plenty))
                .isLessThan(SrsBudget.AUTOMATIC.bytesFor(ALL, List.of(cpu), plenty))
                .isBetween(plenty / 2, plenty - Runtime.getRuntime().maxMemory());
        assertThat(SrsBudget.AUTOMATIC.bytesFor(ALL, List.of(cpu), 0)).isEqualTo(bytes(POREP, WINNING));
    }

    @Test
    void evictsOnlyWhatMustAndMayGo() {
        SrsStore store = store(bytes(POREP, WINDOW, WINNING), Set.of());
        store.lease(POREP).orElseThrow().close();

        assertThat(store.victimsFor(SNAP, ANY))
                .as("the older but small key frees too little to matter")
                .hasValue(List.of(POREP));
        assertThat(store.victimsFor(SNAP, Set.of(WINDOW, WINNING))).isEmpty();
        store.close();
    }

    @Test
    @Timeout(60)
    void aKeyOutlivesItsLastLease() throws InterruptedException {
        SrsStore store = store(bytes(POREP, WINNING), Set.of());
        SrsStore.Lease lease = store.lease(POREP).orElseThrow();
        store.retire(POREP);
        Thread evictor = Thread.ofPlatform().start(new FutureTask<>(() -> {
            store.evict(POREP);
            return true;
        }));
        TestFarm.await(() -> evictor.getState() == Thread.State.WAITING);

        assertThat(store.lease(POREP)).isEmpty();
        assertThat(keys.inMemory()).contains(POREP);
        lease.close();
        evictor.join();
        assertThat(keys.inMemory()).containsExactly(WINNING);
        store.close();
    }

    private SrsStore store(long bytes, Set<CircuitId> kept) {
        NodePlan plan = TestFarm.plan(
                TestFarm::embedded, ALL, keys, new SrsBudget(OptionalLong.of(bytes), kept), ProverOptions.defaults());
        List<Device> devices = List.of(new ForgingDevice("GPU-0", 1));
        SrsStore store = new SrsStore(DevicePool.loader(plan, devices), devices);
        DevicePool.fill(store, plan, devices);
        return store;
    }

    private static long bytes(CircuitId... circuits) {
        return Stream.of(circuits).mapToLong(ServedKey::bytesOf).sum();
    }
}
