package io.sealgrid.node.server;

import static io.sealgrid.client.messages.DeviceState.QUARANTINED;
import static io.sealgrid.client.messages.DeviceState.SERVING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.event.Level;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TestProofTest {
    private final ForgingDevice first = new ForgingDevice("GPU-0", 3);
    private final ForgingDevice second = new ForgingDevice("GPU-1", 3);
    private final DevicePool pool = new DevicePool(Optional.empty());

    @AfterEach
    void close() {
        pool.close();
    }

    @Test
    void allDevicesProveAtOnceBeforeAnyServes() {
        CountDownLatch arrived = new CountDownLatch(2);
        for (ForgingDevice device : List.of(first, second)) {
            device.onPartition(partition -> {
                assertThat(states()).doesNotContain(SERVING);
                arrived.countDown();
                Uninterruptibles.awaitUninterruptibly(arrived);
                partition.solveAndProve();
            });
        }

        open(first, second);

        assertThat(arrived.getCount()).isZero();
        assertThat(states()).containsExactly(SERVING, SERVING);
    }

    @Test
    void aBadDeviceStaysInQuarantineUntilItsProofIsValid() throws InterruptedException {
        AtomicInteger tries = new AtomicInteger();
        second.onPartition(partition -> {
            tries.incrementAndGet();
            partition.proveWrongly();
        });

        open(first, second);

        assertThat(pool.snapshots().getLast().reason())
                .contains("the test proof of porep-2KiB on GPU-1 failed: it does not verify");
        TestFarm.await(() -> tries.get() >= 2 && second.events().size() >= 3);
        assertThat(states()).containsExactly(SERVING, QUARANTINED);

        second.onPartition(Partition::prove);
        TestFarm.await(() -> states().equals(List.of(SERVING, SERVING)));
    }

    @Test
    void aNodeWhoseDevicesAllFailDoesNotStart() {
        first.onPartition(Partition::proveWrongly);
        second.onPartition(partition -> partition.fail(new DeviceException("out of memory")));

        assertThatThrownBy(() -> open(first, second))
                .isInstanceOf(DeviceException.class)
                .hasMessageContainingAll("on GPU-0 failed: it does not verify", "on GPU-1 failed: out of memory");
        assertThat(first.events()).containsExactly("prover closed");
    }

    private void open(Device... devices) {
        pool.open(new NodePlan(
                TestFarm::embedded,
                () -> List.of(devices),
                List.of(TestFarm.CIRCUIT),
                (circuit, _) -> TestFarm.hollowKey(circuit),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                Optional.empty(),
                true,
                TestFarm::randomBlinding,
                Level.DEBUG));
    }

    private List<DeviceState> states() {
        return pool.supervisors().stream()
                .map(supervisor -> supervisor.gate().report().state())
                .toList();
    }
}
