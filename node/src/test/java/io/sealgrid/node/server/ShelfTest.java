package io.sealgrid.node.server;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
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

class ShelfTest {
    private static final CircuitId POREP = CircuitId.parse("porep-2KiB");
    private static final CircuitId SNAP = CircuitId.parse("snap-2KiB");
    private static final CircuitId WINDOW = CircuitId.parse("window-2KiB");
    private static final CircuitId WINNING = CircuitId.parse("winning-2KiB");
    private static final List<CircuitId> ALL = List.of(POREP, SNAP, WINDOW, WINNING);
    private static final Set<String> ANY = ALL.stream().map(CircuitId::toString).collect(toSet());

    private final HollowKeys keys = new HollowKeys();

    @Test
    void startsWithWhatIsKeptAndWhatElseFits() {
        Shelf shelf = shelf(bytes(POREP, WINDOW, WINNING), Set.of(WINDOW));

        assertThat(keys.inMemory()).containsExactly(POREP, WINDOW, WINNING);
        assertThat(shelf.served()).extracting(ServedKey::circuit).isEqualTo(ALL);
        shelf.close();
        assertThat(keys.inMemory()).isEmpty();
    }

    @Test
    void aBudgetThatCannotServeEveryCircuitIsRefusedBeforeAnyLoad() {
        assertThatThrownBy(() -> shelf(bytes(POREP, WINDOW, WINNING) - 1, Set.of(WINDOW)))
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
        Shelf shelf = shelf(bytes(POREP, WINDOW, WINNING), Set.of());
        shelf.lease(POREP.toString()).orElseThrow().close();

        assertThat(shelf.victimsFor(SNAP.toString(), ANY))
                .as("the older but small key frees too little to matter")
                .hasValue(List.of(POREP.toString()));
        assertThat(shelf.victimsFor(SNAP.toString(), Set.of(WINDOW.toString(), WINNING.toString())))
                .isEmpty();
        shelf.close();
    }

    @Test
    @Timeout(60)
    void aKeyOutlivesItsLastLease() throws InterruptedException {
        Shelf shelf = shelf(bytes(POREP, WINNING), Set.of());
        Shelf.Lease lease = shelf.lease(POREP.toString()).orElseThrow();
        shelf.retire(POREP.toString());
        Thread evictor = Thread.ofPlatform().start(new FutureTask<>(() -> {
            shelf.evict(POREP.toString());
            return true;
        }));
        TestFarm.await(() -> evictor.getState() == Thread.State.WAITING);

        assertThat(shelf.lease(POREP.toString())).isEmpty();
        assertThat(keys.inMemory()).contains(POREP);
        lease.close();
        evictor.join();
        assertThat(keys.inMemory()).containsExactly(WINNING);
        shelf.close();
    }

    private Shelf shelf(long bytes, Set<CircuitId> kept) {
        Shelf shelf = new Shelf(
                TestFarm.plan(
                        TestFarm::embedded,
                        ALL,
                        keys,
                        new SrsBudget(OptionalLong.of(bytes), kept),
                        ProverOptions.defaults()),
                List.of(new ForgingDevice("GPU-0", 1)));
        shelf.fill();
        return shelf;
    }

    private static long bytes(CircuitId... circuits) {
        return Stream.of(circuits).mapToLong(ServedKey::bytesOf).sum();
    }
}
