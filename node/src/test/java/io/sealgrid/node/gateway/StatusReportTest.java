package io.sealgrid.node.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.ProofClient;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.gateway.wire.GPUStatus;
import io.sealgrid.node.gateway.wire.SubmitProofResponse;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class StatusReportTest {
    @Test
    void itNamesEachDevicesJobAndItsMemory(@TempDir Path folder) throws Exception {
        ReferenceFiles.writeVerifyingKey("window-2KiB", folder);
        ForgingDevice device = new ForgingDevice("GPU-0", 3);
        CompletableFuture<ForgingDevice.Partition> held = new CompletableFuture<>();
        ForgingDevice other = new ForgingDevice("GPU-1", 3);
        List.of(device, other).forEach(card -> card.onPartition(held::complete));
        SrsBudget budget = new SrsBudget(OptionalLong.of(1L << 30), Set.of());
        String address = TestFarm.freeAddress().toString();

        try (Node node = Node.start(TestFarm.plan(
                        TestFarm::embedded,
                        List.of(CircuitId.parse("window-2KiB")),
                        new HollowKeys(),
                        budget,
                        ProverOptions.defaults(),
                        device,
                        other));
                ProofClient client = TestFarm.attach(node.instanceName(), folder);
                Gateway _ = new Gateway(
                        Endpoint.parse(address), CompletableFuture.completedFuture(client), Gateway.Limits.defaults());
                GatewayClient curio = new GatewayClient(address)) {
            String id = curio.call(
                            "SubmitProof",
                            GatewayClient.request("window-2KiB"),
                            SubmitProofResponse.getDefaultInstance())
                    .getJobId();
            TestFarm.await(() -> busy(curio).size() == 1);
            GPUStatus gpu = busy(curio).getFirst();
            held.get().prove();

            assertThat(gpu.getCurrentJobId()).isEqualTo(id);
            assertThat(gpu.getCurrentProofKind()).isEqualTo("window-post");
            assertThat(gpu.getVramFreeBytes())
                    .isPositive()
                    .isEqualTo(gpu.getVramTotalBytes() - ForgingDevice.MEMORY.deviceBytes());
            assertThat(curio.status().getPinnedMemoryLimitBytes())
                    .as("once for both cards")
                    .isEqualTo(1L << 30);
            TestFarm.await(() -> busy(curio).isEmpty());
        }
    }

    private static List<GPUStatus> busy(GatewayClient curio) {
        return curio.status().getGpusList().stream()
                .filter(gpu -> !gpu.getCurrentJobId().isEmpty())
                .toList();
    }
}
