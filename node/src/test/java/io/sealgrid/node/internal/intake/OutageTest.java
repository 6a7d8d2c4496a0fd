package io.sealgrid.node.internal.intake;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.gateway.Endpoint;
import io.sealgrid.node.gateway.Gateway;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real node that serves Winning PoSt and SnapDeals, while the host of the other kinds is down. */
@Timeout(300)
class OutageTest {
    private static final Duration SHORT = Duration.ofSeconds(1);
    private static final TestFarm HOSTS = new TestFarm();

    @TempDir
    static Path folder;

    private static ProofClient client;

    @BeforeAll
    static void startFarm() {
        Stream.of("porep-2KiB", "snap-2KiB", "window-2KiB", "winning-2KiB", "window-8MiB")
                .forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit, folder));
        addHost("winning-2KiB", "snap-2KiB");
        client = HOSTS.attach(folder);
    }

    @AfterAll
    static void stopFarm() {
        client.close();
        HOSTS.close();
    }

    @Test
    void frontEndsWaitForACircuitThatNoNodeHasOfferedAndOthersGoOnMeanwhile() throws Exception {
        // With room for one job at a time, the sector must give its memory back.
        IntakeRules rules = new Gateway.Limits(100, Duration.ZERO, SHORT).rules();
        Intake intake = new Intake(completedFuture(Farm.of(client)), rules);
        String address = TestFarm.freeAddress().toString();
        try (Gateway _ = new Gateway(Endpoint.parse(address), completedFuture(client), intake, Duration.ofMinutes(1));
                GatewayClient curio = new GatewayClient(address);
                Intake ofDamocles = new Intake(completedFuture(Farm.of(client)), IntakeRules.patient())) {
            List<Future<ProveResponse>> waiting = List.of(
                    curio.prove(GatewayClient.request("window-2KiB")),
                    curio.prove(GatewayClient.sealed("sealed-2KiB", 5)));
            IntakeJob inHeap = ofDamocles.submit(request("sealed-2KiB-v1"));
            TestFarm.await(() -> intake.unfinished().size() == 2);

            assertThat(curio.prove(GatewayClient.request("snap-2KiB"))
                            .get()
                            .getResult()
                            .getStatus())
                    .isEqualTo(AwaitProofResponse.Status.COMPLETED);
            TestFarm.await(() -> intake.unfinished().stream().allMatch(job -> job.step() == IntakeJob.Step.HELD));
            assertThat(waiting).noneMatch(Future::isDone);

            addHost("window-2KiB", "porep-2KiB");

            for (Future<ProveResponse> call : waiting) {
                assertThat(call.get().getResult().getStatus()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
            }
            assertThat(inHeap.outcome().get().bytes()).hasSize(Proof.BYTES);
        }
    }

    @Test
    void aPoStFailsOnceItsPatienceIsSpentWhateverItWaitsFor() {
        IntakeRules rules = new IntakeRules(100, 10, Duration.ZERO, Map.of(Kind.WINDOW, SHORT));
        Map.of(
                        "no node serves window-8MiB",
                        completedFuture(Farm.of(client)),
                        "has no farm yet",
                        new CompletableFuture<Farm>())
                .forEach((cause, farm) -> {
                    try (Intake intake = new Intake(farm, rules)) {
                        assertThat(Stream.generate(() -> intake.submit(request("window-8MiB")))
                                        .limit(3)
                                        .toList())
                                .allSatisfy(job -> {
                                    assertThatThrownBy(job.outcome()::get).hasMessageContaining(cause);
                                    assertThat(job.age()).isGreaterThanOrEqualTo(SHORT);
                                });
                    }
                });
    }

    @Test
    void aJobFailsAtOnceIfItHasNoPatienceOrNoOtherNodeCanCome() {
        try (Intake ofProve = new Intake(completedFuture(Farm.of(client)), IntakeRules.withoutPatience());
                Intake ofOwnNode = new Intake(
                        completedFuture(Farm.of(client, List.of(TestFarm.CIRCUIT))),
                        IntakeRules.patient()
                                .withPatience(IntakeRules.ENDLESS, IntakeRules.ENDLESS, IntakeRules.ENDLESS))) {
            assertThat(List.of(ofProve, ofOwnNode))
                    .allSatisfy(intake -> assertThatThrownBy(
                                    intake.submit(request("window-8MiB")).outcome()::get)
                            .hasMessageContaining("serves window-8MiB"));
        }
    }

    private static JobRequest request(String name) {
        ProofJob job = ReferenceFiles.readJob(name);
        return JobRequest.forChain(job.circuit().kind(), name, Priority.NORMAL, Optional.empty(), Payload.of(job));
    }

    private static void addHost(String... circuits) {
        HOSTS.addNode(membership -> TestFarm.plan(
                membership,
                Stream.of(circuits).map(CircuitId::parse).toList(),
                new HollowKeys(),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                new ForgingDevice("GPU-" + circuits[0], 3)));
    }
}
