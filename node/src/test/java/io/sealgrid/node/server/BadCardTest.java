package io.sealgrid.node.server;

import static io.sealgrid.client.messages.DeviceState.QUARANTINED;
import static io.sealgrid.client.messages.DeviceState.SERVING;
import static io.sealgrid.node.testing.TestFarm.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.event.Level;

/** A host of two simulated cards, of which the first is bad. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BadCardTest {
    private static final CircuitId WINDOW = CircuitId.parse("window-2KiB");
    private static final List<CircuitId> CIRCUITS = List.of(WINDOW, CircuitId.parse("winning-2KiB"));

    /** Where a card can fail before it takes work. */
    enum Step {
        ROOM,
        EXPRESS_PROVER,
        MAIN_PROVER,
        TEST_PROOF
    }

    private final ForgingDevice bad = new ForgingDevice("GPU-bad", 1);
    private final ForgingDevice good = new ForgingDevice("GPU-good", 1);
    private final HollowKeys keys = new HollowKeys();
    private final List<DevicePool> pools = new ArrayList<>();

    @TempDir
    Path faults;

    @AfterEach
    void close() {
        pools.forEach(DevicePool::close);
    }

    @ParameterizedTest
    @EnumSource
    void itIsQuarantinedAndReturnsOnceItIsSound(Step step) throws InterruptedException {
        failAt(bad, step, new DeviceException("out of memory"));

        DevicePool pool = open(bad, good);

        assertThat(states(pool)).containsExactly(QUARANTINED, SERVING);
        assertThat(pool.snapshots().getFirst().reason()).contains("out of memory");
        mend(bad);
        await(() -> states(pool).equals(List.of(SERVING, SERVING)));
        assertThat(pool.snapshots().getFirst().resident()).containsExactly("window-2KiB", "winning-2KiB");
        assertThat(pool.broken()).isNotDone();
    }

    @ParameterizedTest
    @EnumSource
    void aFaultThatNeedsANewProcessCostsOnlyThatCard(Step step) throws InterruptedException {
        failAt(bad, step, new DeviceException("illegal address", true));

        DevicePool pool = open(bad, good);

        await(pool.supervisors().getFirst()::isLeftOut);
        assertThat(states(pool)).containsExactly(QUARANTINED, SERVING);
        assertThat(pool.snapshots().getFirst().reason()).contains("illegal address", "only a restart");
        assertThat(pool.broken()).isNotDone();
        pool.close();
        assertThat(keys.inMemory()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aNodeWithoutASoundCardNamesEach(Step step) {
        failAt(bad, step, new DeviceException("illegal address", true));
        failAt(good, step, new DeviceException("out of memory"));

        assertThatThrownBy(() -> open(bad, good))
                .isInstanceOf(DeviceException.class)
                .hasMessageMatching("device GPU-bad: .*illegal address.*; device GPU-good: .*out of memory");
        assertThat(keys.loads).hasSize(step == Step.ROOM ? 0 : 2);
    }

    @Test
    void theNodeAsksForARestartOnceItHasLostItsLastCard() {
        failAt(bad, Step.MAIN_PROVER, new DeviceException("illegal address", true));
        DevicePool pool = open(bad, good);
        pool.supervisors().getLast().obey(Request.Action.PAUSE).join();
        failAt(good, Step.MAIN_PROVER, new DeviceException("launch failed", true));

        pool.supervisors().getLast().obey(Request.Action.RESUME).join();

        assertThat(pool.broken().resultNow()).hasMessage("device GPU-good needs a new process: launch failed");
    }

    @Test
    void aCardThatKeepsEndingItsNodeIsLeftOutOfTheThirdProcess() throws IOException {
        CountDownLatch stuck = new CountDownLatch(1);
        bad.onProverStart(_ -> Uninterruptibles.awaitUninterruptibly(stuck));
        for (int process = 0; process < 2; process++) {
            assertThatThrownBy(() -> open(Duration.ofMillis(100), bad))
                    .hasMessage("device GPU-bad needs a new process: it does not start");
        }

        DevicePool third = open(bad, good);

        assertThat(states(third)).containsExactly(QUARANTINED, SERVING);
        assertThat(third.snapshots().getFirst().reason()).contains("2 times in the last hour", "it does not start");
        stuck.countDown();
        third.supervisors().getFirst().obey(Request.Action.RESUME).join();
        assertThat(states(third)).containsExactly(SERVING, SERVING);
        assertThat(states(open(bad))).as("a host's only card is always tried").containsExactly(SERVING);

        try (Stream<Path> files = Files.list(faults)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofMinutes(61))));
            }
        }
        assertThat(states(open(bad, good))).as("an hour later").containsExactly(SERVING, SERVING);
        assertThat(faults).isEmptyDirectory();
    }

    @Test
    void twoDevicesOfOneIdAreRefused() {
        assertThatThrownBy(() -> open(good, new ForgingDevice("GPU-good", 1)))
                .hasMessage("two devices have the id GPU-good");
    }

    private static void failAt(ForgingDevice device, Step step, DeviceException failure) {
        switch (step) {
            case ROOM ->
                device.onRoomCheck(() -> {
                    throw failure;
                });
            case EXPRESS_PROVER, MAIN_PROVER ->
                device.onProverStart(circuits -> {
                    if (circuits.contains(WINDOW.toString()) == (step == Step.MAIN_PROVER)) {
                        throw failure;
                    }
                });
            case TEST_PROOF -> device.onPartition(partition -> partition.fail(failure));
        }
    }

    private static void mend(ForgingDevice device) {
        device.onRoomCheck(() -> {});
        device.onProverStart(_ -> {});
        device.onPartition(Partition::prove);
    }

    private DevicePool open(Device... devices) {
        return open(Duration.ofMinutes(5), devices);
    }

    private DevicePool open(Duration timeout, Device... devices) {
        DevicePool pool = new DevicePool(Optional.of(faults), timeout);
        pools.add(pool);
        pool.open(new NodePlan(
                TestFarm::embedded,
                () -> List.of(devices),
                CIRCUITS,
                keys,
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                Optional.of(timeout),
                true,
                TestFarm::randomBlinding,
                Level.DEBUG));
        return pool;
    }

    private static List<DeviceState> states(DevicePool pool) {
        return pool.snapshots().stream().map(DeviceSnapshot::state).toList();
    }
}
