package io.sealgrid.node.gateway;

import static io.sealgrid.node.testing.GatewayClient.request;
import static io.sealgrid.node.testing.GatewayClient.sealed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.stub.ClientCalls;
import io.sealgrid.client.ProofClient;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.gateway.wire.AwaitProofRequest;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.AwaitProofResponse.Status;
import io.sealgrid.node.gateway.wire.CancelProofRequest;
import io.sealgrid.node.gateway.wire.CancelProofResponse;
import io.sealgrid.node.gateway.wire.EvictSrsRequest;
import io.sealgrid.node.gateway.wire.EvictSrsResponse;
import io.sealgrid.node.gateway.wire.GetMetricsResponse;
import io.sealgrid.node.gateway.wire.PreloadSrsRequest;
import io.sealgrid.node.gateway.wire.PreloadSrsResponse;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.ProveRequest;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.gateway.wire.QueueStatus;
import io.sealgrid.node.gateway.wire.SRSStatus;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.node.gateway.wire.SubmitProofResponse;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.StalledCaller;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.sector.SectorSize;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real gateway and node with a simulated device. Each test has a gateway of its own, which has no farm at first. */
@Timeout(300)
class GatewayTest {
    private static final List<CircuitId> CIRCUITS = CircuitId.all().stream()
            .filter(circuit -> circuit.size() == SectorSize.KIB_2)
            .toList();
    private static final ForgingDevice DEVICE = new ForgingDevice("GPU-0", 3);
    private static final Duration LONG = Duration.ofMinutes(10);

    @TempDir
    static Path folder;

    private static Node node;
    private static ProofClient farmClient;

    private final CompletableFuture<ProofClient> farm = new CompletableFuture<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private GatewayClient curio;

    @BeforeAll
    static void startFarm() {
        CIRCUITS.forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit.toString(), folder));
        DEVICE.onPartition(ForgingDevice.Partition::solveAndProve);
        node = Node.start(TestFarm.plan(
                TestFarm::embedded, CIRCUITS, new HollowKeys(), SrsBudget.AUTOMATIC, ProverOptions.defaults(), DEVICE));
        farmClient = TestFarm.attach(node.instanceName(), folder);
    }

    @AfterAll
    static void stopFarm() {
        farmClient.close();
        node.close();
    }

    @BeforeEach
    void startGateway() throws IOException {
        curio = open(TestFarm.freeAddress().toString(), new Gateway.Limits(1 << 30, LONG, LONG));
    }

    @AfterEach
    void stopGateways() throws Exception {
        for (AutoCloseable one : opened.reversed()) {
            one.close();
        }
    }

    @Test
    void everyKindIsProvedOverTcpAndOverAUnixSocket() throws Exception {
        farm.complete(farmClient);
        for (GatewayClient client : List.of(curio, open("unix://" + folder.resolve("s"), Gateway.Limits.defaults()))) {
            assertProves("sealed-2KiB", client.prove(sealed("sealed-2KiB", 5)));
            for (String job : List.of("snap-2KiB", "winning-2KiB", "window-2KiB-three-partitions-v1")) {
                assertProves(job, client.prove(request(job)));
            }
        }
        assertThat(curio.status().getTotalProofsCompleted()).isEqualTo(4);
        assertThat(curio.call("GetMetrics", Empty.newBuilder(), GetMetricsResponse.getDefaultInstance())
                        .getPrometheusText())
                .contains("sealgrid_gateway_jobs_total{kind=\"snap\",outcome=\"completed\"} 1");
    }

    @Test
    void aNonInteractiveSectorGetsItsAggregateOnceTheSrsFileIsThere() throws Exception {
        farm.complete(farmClient);
        assertFails(sealed("sealed-2KiB-ni", 15), ".srs for aggregation: it is missing");
        ReferenceFiles.writeAggregationFile(folder);

        AwaitProofResponse result =
                curio.prove(sealed("sealed-2KiB-ni", 15)).get().getResult();

        assertThat(new Aggregator(folder, true)
                        .verify(
                                ReferenceFiles.batch("sealed-2KiB-ni"),
                                result.getProof().toByteArray()))
                .as(result.getErrorMessage())
                .isTrue();
    }

    @Test
    void callsWaitForTheFarmAndHealthSaysWhetherItIsThere() throws Exception {
        Future<ProveResponse> waiting = curio.prove(request("winning-2KiB"));
        TestFarm.await(() -> unfinished() == 1);
        assertThat(health()).isEqualTo(ServingStatus.NOT_SERVING);

        farm.complete(farmClient);

        assertProves("winning-2KiB", waiting);
        TestFarm.await(() -> health() == ServingStatus.SERVING);
    }

    @Test
    void everyCallThatWaitsIsToldToTryAgainWhenTheGatewayStops() throws Exception {
        List<Future<ProveResponse>> waiting = new ArrayList<>();
        for (String job : List.of("winning-2KiB", "window-2KiB", "snap-2KiB")) {
            waiting.add(curio.prove(request(job)));
        }
        TestFarm.await(() -> unfinished() == waiting.size());

        for (AutoCloseable one : opened) {
            if (one instanceof Gateway gateway) {
                gateway.close();
            }
        }

        assertThat(waiting)
                .allSatisfy(call ->
                        assertThatThrownBy(call::get).hasMessageContaining("UNAVAILABLE: the gateway is stopping"));
    }

    @Test
    void partitionsUnderOneRequestIdAreJobsOfTheirOwn() throws Exception {
        Future<ProveResponse> first = curio.prove(request("window-2KiB"));
        Future<ProveResponse> second = curio.prove(request("window-2KiB-padded"));
        String third = submit(request("window-2KiB-three-partitions")).getJobId();
        TestFarm.await(() -> unfinished() == 3);

        assertThat(cancel(third)).isTrue();
        farm.complete(farmClient);

        assertProves("window-2KiB", first);
        assertProves("window-2KiB-padded", second);
        assertThat(await(third, 0).getStatus()).isEqualTo(Status.CANCELLED);
        assertThat(cancel(third)).isFalse();
    }

    @Test
    void aRetryJoinsTheJobThatItsCallerHasLeft() throws Exception {
        Future<ProveResponse> given = curio.prove(request("snap-2KiB"));
        TestFarm.await(() -> unfinished() == 1);
        given.cancel(true);

        String id = submit(request("snap-2KiB")).getJobId();
        Future<ProveResponse> retry = curio.prove(request("snap-2KiB"));
        assertThat(await(id, 200).getStatus()).isEqualTo(Status.TIMEOUT);
        assertThat(unfinished()).isOne();
        farm.complete(farmClient);

        assertProves("snap-2KiB", retry);
        assertThat(await(id, 0).getStatus()).isEqualTo(Status.COMPLETED);
    }

    @Test
    void aJobThatNobodyComesBackForIsCancelledUnlessItWasSubmitted() throws Exception {
        curio = open(TestFarm.freeAddress().toString(), new Gateway.Limits(1 << 30, Duration.ZERO, LONG));
        String submitted = submit(request("window-2KiB")).getJobId();
        assertThat(await(submitted, 1).getStatus()).isEqualTo(Status.TIMEOUT);
        Future<ProveResponse> given = curio.prove(request("snap-2KiB"));
        TestFarm.await(() -> unfinished() == 2);

        given.cancel(true);

        TestFarm.await(() -> unfinished() == 1);
        assertThat(cancel(submitted)).isTrue();
    }

    @Test
    void aFullQueueOfSealingHoldsUpNoPoSt() throws Exception {
        curio = open(TestFarm.freeAddress().toString(), new Gateway.Limits(100, LONG, LONG));
        CompletableFuture<ForgingDevice.Partition> held = new CompletableFuture<>();
        DEVICE.onPartition(partition -> {
            if (!partition.key().circuit().name().startsWith("porep") || !held.complete(partition)) {
                partition.solveAndProve();
            }
        });
        farm.complete(farmClient);
        Future<ProveResponse> running = curio.prove(sealed("sealed-2KiB-v1", 0));
        held.join();
        SubmitProofResponse queued = submit(sealed("sealed-2KiB-synthetic", 10));
        assertThat(queued.getQueuePosition()).isOne();

        assertProves("winning-2KiB", curio.prove(request("winning-2KiB")));

        assertThat(curio.status().getQueuesList())
                .contains(QueueStatus.newBuilder()
                        .setProofKind("porep-c2")
                        .setPending(1)
                        .setInProgress(1)
                        .build());
        held.join().prove();
        assertProves("sealed-2KiB-v1", running);
        assertThat(await(queued.getJobId(), 0).getStatus()).isEqualTo(Status.COMPLETED);
    }

    @Test
    void badJobsFailWithTheirCause() throws Exception {
        farm.complete(farmClient);
        SubmitProofRequest.Builder damaged = request("window-2KiB-three-partitions");
        for (int sector : new int[] {0, 4}) {
            byte[] proof = damaged.getVanillaProofs(sector).toByteArray();
            proof[200] ^= 1;
            damaged.setVanillaProofs(sector, ByteString.copyFrom(proof));
        }
        assertFails(damaged, "bad vanilla proofs in 2 of 5 sectors");
        assertFails(sealed("sealed-2KiB", 5).setMinerId(7), "wrong miner or sector");
        assertFails(request("window-2KiB").setRegisteredProof(99), "99 is not the number of a registered PoSt proof");
        assertFails(request("window-8MiB"), ".vk");
        assertThat(curio.status().getTotalProofsFailed()).isEqualTo(4);
    }

    @Test
    void malformedCallsGetAStatusOfTheirOwn() {
        assertThatThrownBy(() -> submit(request("snap-2KiB").clearProofKind()))
                .hasMessage("INVALID_ARGUMENT: the proof_kind is missing or unknown");
        assertThatThrownBy(() -> submit(request("snap-2KiB").setRequestId("x".repeat(1 << 20))))
                .hasMessageContainingAll("INVALID_ARGUMENT", "more than 16 KiB");
        assertThatThrownBy(() -> curio.call("Prove", Empty.newBuilder(), ProveResponse.getDefaultInstance()))
                .hasMessage("INVALID_ARGUMENT: a ProveRequest needs one submit");
        assertThatThrownBy(() -> await("no\nsuch", 0)).hasMessageStartingWith("NOT_FOUND: there is no job \"no?such\"");
        assertThatThrownBy(() -> cancel("none")).hasMessageStartingWith("NOT_FOUND");
        assertThatThrownBy(() -> evict("porep-1g")).hasMessageStartingWith("INVALID_ARGUMENT: there is no circuit");
    }

    @Test
    void aMessageOf256MibIsTaken() throws Exception {
        farm.complete(farmClient);
        SubmitProofRequest.Builder request = sealed("sealed-2KiB", 5);
        request.setVanillaProof(request.getVanillaProof().concat(spaces(255)));

        assertProves("sealed-2KiB", curio.prove(request));
    }

    @Test
    void sendersThatStallLoseTheirCalls() throws Exception {
        curio = open(TestFarm.freeAddress().toString(), new Gateway.Limits(1 << 30, LONG, Duration.ofSeconds(1)));
        List<CompletableFuture<io.grpc.Status>> ends = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            CompletableFuture<io.grpc.Status> end = new CompletableFuture<>();
            ends.add(end);
            ClientCall<?, ProveResponse> call = curio.newCall("Prove", ProveResponse.getDefaultInstance());
            call.start(
                    new ClientCall.Listener<>() {
                        @Override
                        public void onClose(io.grpc.Status status, Metadata trailers) {
                            end.complete(status);
                        }
                    },
                    new Metadata());
        }
        // This call's message also flushes the headers of the others.
        assertThat(unfinished()).isZero();
        assertThat(ends).allMatch(end -> end.join().getCode() == io.grpc.Status.Code.DEADLINE_EXCEEDED);
    }

    @Test
    void noNumberOfStalledCallersHoldsUpAPoStOrAStatusCall() throws Exception {
        HostAndPort address = TestFarm.freeAddress();
        curio = open(address.toString(), new Gateway.Limits(1 << 30, LONG, LONG));
        farm.complete(farmClient);
        int surplus = 20;

        try (StalledCaller stalled = new StalledCaller(address)) {
            for (int call = 0; call < Arrivals.MAX_ARRIVING + surplus; call++) {
                stalled.stall(ProofKind.forNumber(1 + call % 4));
            }
            assertThat(stalled.awaitEnds(surplus)).hasSize(surplus);

            assertThat(unfinished()).isZero();
            assertProves("winning-2KiB", curio.prove(request("winning-2KiB")));
            assertProves("sealed-2KiB", curio.prove(sealed("sealed-2KiB", 5)));
            // It is as large as a sector, and the cause shows that it has been read.
            assertFails(request("window-2KiB").setVanillaProofs(0, spaces(48)), "bad vanilla proofs");
        }
    }

    @Test
    void aMessageOverTheLimitIsRefusedAndItsConnectionGoesOn() throws Exception {
        Future<ProveResponse> waiting = curio.prove(request("winning-2KiB"));

        for (String compression : List.of("identity", "gzip")) {
            assertThatThrownBy(() ->
                            proveWith(compression, sealed("sealed-2KiB", 5).setVanillaProof(spaces(257))))
                    .hasMessage("RESOURCE_EXHAUSTED: the request is larger than the limit of 256 MiB");
        }

        farm.complete(farmClient);
        assertProves("winning-2KiB", waiting);
        assertProves("snap-2KiB", CompletableFuture.completedFuture(proveWith("gzip", request("snap-2KiB"))));
    }

    @Test
    void aRequestIsToldToBeSealingByItsFirstBytes() {
        for (ProofKind kind : List.of(
                ProofKind.POREP_SEAL_COMMIT,
                ProofKind.SNAP_DEALS_UPDATE,
                ProofKind.WINDOW_POST_PARTITION,
                ProofKind.WINNING_POST)) {
            SubmitProofRequest submit =
                    sealed("sealed-2KiB", 5).setProofKind(kind).build();
            ByteString prove =
                    ProveRequest.newBuilder().setSubmit(submit).build().toByteString();
            boolean sealing = !kind.name().contains("POST");

            assertThat(Upload.beginsAsSealing(prove.substring(0, 40).asReadOnlyByteBuffer(), true))
                    .isEqualTo(sealing);
            assertThat(Upload.beginsAsSealing(
                            submit.toByteString().substring(0, 40).asReadOnlyByteBuffer(), false))
                    .isEqualTo(sealing);
            assertThat(Upload.beginsAsSealing(prove.substring(0, 8).asReadOnlyByteBuffer(), true))
                    .isFalse();
        }
    }

    @Test
    void noErrorReturnsACallersControlCharacters() {
        String name = "x\u001b[2J\nready";

        assertThat(List.<ThrowingCallable>of(
                        () -> preload(name), () -> evict(name), () -> cancel(name), () -> await(name, 0)))
                .allSatisfy(call -> assertThatThrownBy(call).hasMessageContaining("x?[2J?ready"));
    }

    @Test
    void anSrsIsEvictedAndLoadedUnlessItIsAlwaysKept() throws Exception {
        farm.complete(farmClient);
        preload("snap-2KiB");

        assertThat(preload("snap-2KiB").getAlreadyLoaded()).isTrue();
        assertThat(evict("snap-2KiB").getFreedBytes()).isGreaterThan(600_000_000);
        assertThat(evict("snap-2KiB").getWasLoaded()).isFalse();
        TestFarm.await(() -> curio.status().getLoadedSrsList().stream()
                .anyMatch(srs -> srs.getCircuitId().equals("snap-2KiB") && srs.getTier() == SRSStatus.Tier.COLD));
        assertThat(preload("snap-2KiB").getAlreadyLoaded()).isFalse();
        assertThatThrownBy(() -> evict("winning-2KiB")).hasMessageStartingWith("FAILED_PRECONDITION");
        assertThat(curio.status().getGpus(0).getName()).contains("GPU-0", "serving");
        assertThat(preload("snap-deals-2k").getAlreadyLoaded()).isTrue();
        assertThatThrownBy(() -> preload("x\033[2J\n"))
                .hasMessageStartingWith("INVALID_ARGUMENT: there is no circuit \"x?[2J?\"");
        assertThat(CircuitId.all())
                .allMatch(circuit -> CircuitId.parse(WireNames.of(circuit)).equals(circuit));
    }

    @Test
    void reflectionDescribesTheService() throws Exception {
        var call = ServerReflectionGrpc.newBlockingV2Stub(curio.channel).serverReflectionInfo();
        call.write(ServerReflectionRequest.newBuilder()
                .setFileContainingSymbol("cuzk.v1.ProvingEngine.EvictSRS")
                .build());
        assertThat(String.valueOf(call.read())).contains("cuzk/v1/proving.proto", "SubmitProofRequest");
    }

    @Test
    void onlyASocketThatNobodyListensOnIsReplaced() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "precious");
        Path stale = folder.resolve("stale");
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(stale))
                .close();

        curio = open("unix://" + stale, Gateway.Limits.defaults());

        assertThatThrownBy(() -> open("unix:" + stale, Gateway.Limits.defaults()))
                .hasMessageEndingWith("another process listens there");
        assertThatThrownBy(() -> open("unix:" + file, Gateway.Limits.defaults()))
                .hasMessageEndingWith("is not a socket");
        assertThat(file).hasContent("precious");
        assertThat(unfinished()).isZero();
    }

    private GatewayClient open(String address, Gateway.Limits limits) throws IOException {
        opened.add(new Gateway(Endpoint.parse(address), farm, limits));
        GatewayClient client = new GatewayClient(address);
        opened.add(client);
        return client;
    }

    private static ByteString spaces(int mebibytes) {
        return ByteString.copyFrom(Collections.nCopies(mebibytes, ByteString.copyFromUtf8(" ".repeat(1 << 20))));
    }

    private ProveResponse proveWith(String compression, SubmitProofRequest.Builder request) {
        return ClientCalls.blockingUnaryCall(
                curio.newCall(
                        "Prove", ProveResponse.getDefaultInstance(), CallOptions.DEFAULT.withCompression(compression)),
                ProveRequest.newBuilder().setSubmit(request).build());
    }

    private SubmitProofResponse submit(SubmitProofRequest.Builder request) {
        return curio.call("SubmitProof", request, SubmitProofResponse.getDefaultInstance());
    }

    private AwaitProofResponse await(String id, long millis) {
        return curio.call(
                "AwaitProof",
                AwaitProofRequest.newBuilder().setJobId(id).setTimeoutMs(millis),
                AwaitProofResponse.getDefaultInstance());
    }

    private boolean cancel(String id) {
        return curio.call(
                        "CancelProof",
                        CancelProofRequest.newBuilder().setJobId(id),
                        CancelProofResponse.getDefaultInstance())
                .getWasRunning();
    }

    private PreloadSrsResponse preload(String circuit) {
        return curio.call(
                "PreloadSRS",
                PreloadSrsRequest.newBuilder().setCircuitId(circuit),
                PreloadSrsResponse.getDefaultInstance());
    }

    private EvictSrsResponse evict(String circuit) {
        return curio.call(
                "EvictSRS", EvictSrsRequest.newBuilder().setCircuitId(circuit), EvictSrsResponse.getDefaultInstance());
    }

    private int unfinished() {
        return curio.status().getQueuesList().stream()
                .mapToInt(queue -> queue.getPending() + queue.getInProgress())
                .sum();
    }

    private ServingStatus health() {
        return HealthGrpc.newBlockingStub(curio.channel)
                .check(HealthCheckRequest.getDefaultInstance())
                .getStatus();
    }

    private void assertFails(SubmitProofRequest.Builder request, String cause) throws Exception {
        AwaitProofResponse result = curio.prove(request).get().getResult();
        assertThat(result.getStatus()).isEqualTo(Status.FAILED);
        assertThat(result.getErrorMessage()).contains(cause);
    }

    private static void assertProves(String name, Future<ProveResponse> call) throws Exception {
        AwaitProofResponse result = call.get().getResult();
        assertThat(result.getStatus()).as(result.getErrorMessage()).isEqualTo(Status.COMPLETED);
        ProofJob job = ReferenceFiles.readJob(name);
        Verifier verifier = new Verifier(
                VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(job.circuit().toString())));
        assertThat(result.getProof().size()).isEqualTo(job.partitions().size() * Proof.BYTES);
        for (int k = 0; k < job.partitions().size(); k++) {
            byte[] proof = result.getProof()
                    .substring(k * Proof.BYTES, (k + 1) * Proof.BYTES)
                    .toByteArray();
            assertThat(verifier.verify(Proof.fromBytes(proof), job.publicInputs(k)))
                    .isTrue();
        }
    }
}
