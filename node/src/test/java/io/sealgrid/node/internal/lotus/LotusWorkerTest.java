package io.sealgrid.node.internal.lotus;

import static io.sealgrid.node.testing.TestFarm.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import com.google.common.net.HostAndPort;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The worker between a double of the miner and a real node, whose device is simulated. */
@Timeout(60)
class LotusWorkerTest {
    private static final Timing QUICK = new Timing(
            Duration.ofMillis(40),
            Duration.ofSeconds(5),
            Duration.ofSeconds(2),
            Duration.ofMillis(100),
            Duration.ZERO,
            Duration.ofSeconds(60));
    private static final Supplier<MinerJob> SECTORS = MinerJob.sectors("sealed-2KiB");
    private static final MinerJob UPDATE = MinerJob.update();

    @TempDir
    static Path params;

    private static Node node;
    private static ProofClient client;

    @TempDir
    Path state;

    private HostAndPort listen = TestFarm.freeAddress();
    private final Map<CircuitId, Integer> devices = new ConcurrentHashMap<>();
    private final Queue<RuntimeException> farmFaults = new ConcurrentLinkedQueue<>();
    private final AtomicInteger submissions = new AtomicInteger();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
    private MinerDouble miner;
    private Running worker;

    /** A worker on a thread of its own. Closing it is what SIGTERM does. */
    private final class Running implements Farm, AutoCloseable {
        final Intake intake = new Intake(CompletableFuture.completedFuture(this), IntakeRules.patient());
        final CompletableFuture<Void> ended = new CompletableFuture<>();
        private final Thread thread;

        Running(String token, boolean drains, Path keys) throws IOException {
            Miner api = new Miner(miner.environment(token));
            LotusWorker.Plan plan = new LotusWorker.Plan(
                    listen,
                    calls(),
                    new Keys(new ParameterFolder(keys, true), SimulatedSealers.CIRCUITS),
                    circuit -> devices.getOrDefault(circuit, 0),
                    QUICK);
            LotusWorker running = new LotusWorker(plan, api, intake);
            thread = Thread.ofPlatform().start(() -> {
                try (api;
                        intake;
                        running) {
                    if (drains) {
                        running.drain(ended);
                    } else {
                        running.serve(ended);
                    }
                } catch (InterruptedException _) {
                    // As the command does.
                } catch (RuntimeException failure) {
                    ended.completeExceptionally(failure);
                }
                ended.complete(null);
            });
        }

        @Override
        public CompletableFuture<SectorProof> submit(ProofJob job, SubmitOptions options) {
            submissions.incrementAndGet();
            RuntimeException fault = farmFaults.poll();
            return fault != null
                    ? CompletableFuture.failedFuture(fault)
                    : gate.thenCompose(_ -> client.submit(job, options));
        }

        @Override
        public boolean serves(CircuitId circuit) {
            return true;
        }

        @Override
        public void close() {
            thread.interrupt();
            ended.exceptionally(_ -> null).join();
        }
    }

    @BeforeAll
    static void startFarm() {
        SimulatedSealers.writeKeys(params);
        node = Node.start(SimulatedSealers.plan(TestFarm::embedded, new ForgingDevice("GPU-0", 3)));
        client = TestFarm.attach(node.instanceName(), params);
    }

    @AfterAll
    static void stopFarm() {
        client.close();
        node.close();
    }

    @BeforeEach
    void start() throws IOException {
        SimulatedSealers.CIRCUITS.forEach(circuit -> devices.put(circuit, 1));
        miner = new MinerDouble(2048, Duration.ofMillis(40));
        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);
    }

    @AfterEach
    void stop() {
        worker.close();
        miner.close();
    }

    @Test
    void provesSectorsAndUpdatesAndKeepsNothing() throws InterruptedException {
        MinerJob sector = SECTORS.get();
        CompletableFuture<byte[]> sealed = miner.seal(sector);
        CompletableFuture<byte[]> updated = miner.seal(UPDATE);

        assertThat(sector.isProvedBy(sealed.join())).isTrue();
        assertThat(UPDATE.isProvedBy(updated.join())).isTrue();
        await(() -> stored().isEmpty());
    }

    @Test
    void aNonInteractiveSectorWaitsForTheSrsFileAndGetsItsAggregate(@TempDir Path keys) throws Exception {
        MinerJob sector = MinerJob.sectors("sealed-2KiB-ni").get();
        SimulatedSealers.CIRCUITS.forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit.toString(), keys));
        worker.close();
        worker = new Running(MinerDouble.ADMIN_TOKEN, false, keys);
        await(() -> miner.limit(SECTORS.get()) == 6);
        assertThat(miner.limit(sector)).isZero();

        farmFaults.add(new InvalidInputException("there is no .srs file"));
        byte[] proof = miner.send(sector, listen).join();

        SealBatch batch = SealBatch.of(List.of(((Sector) sector.proves()).statement()));
        assertThat(new Aggregator(params, true).verify(batch, proof)).isTrue();
        assertThat(submissions).hasValue(2);
    }

    @Test
    void theJobsInFlightFollowTheDevicesAndNeverExceedWhatTheyCanUse() throws InterruptedException {
        gate = new CompletableFuture<>();
        MinerJob sector = SECTORS.get();
        List<CompletableFuture<byte[]>> proofs =
                Stream.generate(() -> miner.seal(sector)).limit(24).toList();
        await(() -> miner.awaited() == 6);

        devices.put(TestFarm.CIRCUIT, 2);
        await(() -> miner.awaited() == 10);
        for (int flap = 0; flap < 3; flap++) {
            devices.remove(TestFarm.CIRCUIT);
            await(() -> miner.limit(sector) == 0);
            devices.put(TestFarm.CIRCUIT, 2);
            Thread.sleep(QUICK.poll().multipliedBy(3));
        }
        assertThat(miner.takePeak()).isEqualTo(10);

        devices.put(TestFarm.CIRCUIT, 1);
        Thread.sleep(QUICK.poll().multipliedBy(3));
        gate.complete(null);
        proofs.forEach(CompletableFuture::join);
        await(() -> miner.limit(sector) == 6);
    }

    @Test
    void aKindThatTheFarmDoesNotServeStaysWithTheMiner() throws InterruptedException {
        devices.remove(UPDATE.proves().circuit());
        await(() -> miner.limit(SECTORS.get()) == 6 && miner.limit(UPDATE) == 0);

        devices.clear();

        await(() -> miner.limit(SECTORS.get()) == 2);
        assertThat(miner.limit(UPDATE)).isZero();
    }

    @Test
    void noFailureOfTheFarmReachesTheMiner() {
        farmFaults.addAll(List.of(
                new ClusterException("lost its node 10 times"),
                new CancellationException("the client is closed"),
                new IllegalStateException("a fault of our own")));

        assertThat(UPDATE.isProvedBy(miner.seal(UPDATE).join())).isTrue();
        assertThat(submissions).hasValue(4);
    }

    @Test
    void badInputIsAcceptedAndReturnedWithItsCause() {
        MinerJob sector = SECTORS.get();
        Map<MinerJob, String> causes = Map.of(
                sector.withSector(sector.sector() + 1), "replica_id",
                sector.withParams(MinerJob.text("\"e30=\"")), "SealCommit2",
                sector.withParams(MinerJob.text("\"no base64!\"")), "base64",
                sector.withParams(MinerJob.text("null")), "must be base64",
                sector.withParams(sector.params().slice(0, 5000)), "base64",
                UPDATE.withParams(MinerJob.text("{\"/\":\"bafkqaaa\"}")), "not the CID of a sealed sector",
                UPDATE.withParams(ByteSource.concat(UPDATE.params(), MinerJob.text(",1"))), "one parameter too many");

        causes.forEach((job, cause) -> assertThatThrownBy(miner.send(job, listen)::join)
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageStartingWith("sealgrid: ")
                .hasMessageContaining(cause));
    }

    @Test
    void aCallOverTheLimitIsAcceptedAndReturnedWithThatCause() {
        ByteSource spaces = ByteSource.concat(Collections.nCopies(1 << 10, MinerJob.text(" ".repeat(1 << 20))));
        MinerJob large = UPDATE.withParams(ByteSource.concat(UPDATE.params(), spaces));

        assertThatThrownBy(miner.send(large, listen)::join).hasMessageContaining("larger than the limit of 1 GiB");
    }

    @Test
    void damageThatOnlyANodeFindsIsReturnedToo() {
        farmFaults.add(new InvalidInputException("partition 0: row 7 is not satisfied"));

        assertThatThrownBy(miner.seal(SECTORS.get())::join).hasMessageContaining("row 7 is not satisfied");
        assertThat(submissions).hasValue(1);
    }

    @Test
    void aCallIsOnDiskWhenItIsAnsweredAndOutlivesAStop() throws IOException {
        gate = new CompletableFuture<>();
        MinerJob sector = SECTORS.get();
        CompletableFuture<byte[]> proof = miner.send(sector, listen);
        assertThat(calls().resolve(stored().getFirst()))
                .hasBinaryContent(sector.request().read());

        worker.close();
        assertThat(proof).isNotDone();
        gate.complete(null);
        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);

        assertThat(sector.isProvedBy(proof.join())).isTrue();
    }

    @Test
    void aStopWaitsForAnUploadThatHasBegun() throws Exception {
        byte[] request = UPDATE.withParams(ByteSource.concat(MinerJob.text(" ".repeat(300_000)), UPDATE.params()))
                .request()
                .read();
        await(() -> miner.sessions() > 0);
        try (Socket upload = post(MinerDouble.OWN_TOKEN, request.length)) {
            upload.getOutputStream().write(request, 0, request.length - 1);
            await(() -> !stored().isEmpty());
            Thread.startVirtualThread(worker::close);
            await(() -> miner.sessions() == 0);
            Thread.sleep(QUICK.quiet().multipliedBy(5));

            upload.getOutputStream().write(request[request.length - 1]);

            assertThat(statusOf(upload)).contains("200");
        }
        worker.ended.join();
        assertThat(stored()).singleElement().asString().endsWith(".call");
    }

    @Test
    void aResultWaitsOnDiskThroughRestartsOfTheMinerAndTheWorker() throws Exception {
        gate = new CompletableFuture<>();
        CompletableFuture<byte[]> proof = miner.send(UPDATE, listen);
        miner.kill();
        gate.complete(null);
        await(() -> stored().stream().allMatch(name -> name.endsWith(".result")));
        worker.close();

        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);
        miner.loseNextAnswer();
        miner.start();

        assertThat(UPDATE.isProvedBy(proof.join())).isTrue();
        await(() -> stored().isEmpty());
        assertThat(submissions).hasValue(1);
    }

    @Test
    void itJoinsAMinerAgainThatHasRestarted() throws Exception {
        await(() -> miner.limit(UPDATE) == 6);
        miner.kill();
        miner.start();

        assertThat(UPDATE.isProvedBy(miner.seal(UPDATE).join())).isTrue();
    }

    @Test
    void aCallThatTheDiskRefusesIsFinishedEvenDuringAStop() throws Exception {
        gate = new CompletableFuture<>();
        await(() -> miner.sessions() > 0);
        Files.delete(calls());
        MinerJob sector = SECTORS.get();
        CompletableFuture<byte[]> proof = miner.send(sector, listen);
        Thread.startVirtualThread(worker::close);
        await(() -> miner.sessions() == 0);
        Thread.sleep(QUICK.quiet().multipliedBy(5));

        gate.complete(null);

        assertThat(sector.isProvedBy(proof.join())).isTrue();
    }

    @Test
    void aCallWhoseFileIsLostOrDamagedIsReturnedSoThatTheMinerTriesAgain() throws IOException {
        gate = new CompletableFuture<>();
        List<CompletableFuture<byte[]>> proofs = List.of(miner.send(UPDATE, listen), miner.send(SECTORS.get(), listen));
        worker.close();
        List<String> files = stored();
        Files.delete(calls().resolve(files.getFirst()));
        Files.write(calls().resolve(files.getLast()), new byte[100]);

        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);

        proofs.forEach(proof -> assertThatThrownBy(proof::join).hasMessageContaining("has lost the call"));
    }

    @ParameterizedTest
    @ValueSource(strings = {".call", ".result"})
    void aFileThatCannotBeReadFailsTheStartAndCostsNoTry(String extension) throws IOException {
        gate = new CompletableFuture<>();
        CompletableFuture<byte[]> proof = miner.send(UPDATE, listen);
        worker.close();
        Path call = calls().resolve(stored().getFirst());
        Path aside = Files.move(call, state.resolve("aside"));
        Path unreadable = Files.createDirectory(Path.of(call.toString().replace(".call", extension)));

        assertThatThrownBy(() -> new Running(MinerDouble.ADMIN_TOKEN, false, params))
                .hasMessageContaining("cannot read call");

        // The JDK keeps the port of a server that never started, until the process ends.
        listen = TestFarm.freeAddress();
        Files.delete(unreadable);
        Files.move(aside, call);
        gate.complete(null);
        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);
        assertThat(UPDATE.isProvedBy(proof.join())).isTrue();
    }

    @Test
    void resultsGoOnlyToTheMinerThatSentTheCalls() throws Exception {
        gate = new CompletableFuture<>();
        CompletableFuture<byte[]> proof = miner.seal(UPDATE);
        await(() -> miner.awaited() == 1);
        miner.kill();
        gate.complete(null);
        await(() -> stored().stream().allMatch(name -> name.endsWith(".result")));

        miner.restartAs("f02000");

        assertThatThrownBy(worker.ended::join).hasMessageContaining("calls of the miner f01000, but it is f02000");
        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);
        assertThatThrownBy(worker.ended::join).hasMessageContaining("--drain");
        assertThat(proof).isNotDone();

        miner.restartAs("f01000");
        worker = new Running(MinerDouble.ADMIN_TOKEN, false, params);
        assertThat(UPDATE.isProvedBy(proof.join())).isTrue();
    }

    @Test
    void aFolderWithoutCallsMayChangeItsMiner() throws Exception {
        await(() -> miner.limit(UPDATE) == 6);

        miner.restartAs("f02000");

        assertThat(UPDATE.isProvedBy(miner.seal(UPDATE).join())).isTrue();
    }

    @Test
    void aDrainFinishesWhatIsHeldAndTakesNoMore() throws IOException {
        gate = new CompletableFuture<>();
        CompletableFuture<byte[]> held = miner.send(UPDATE, listen);
        worker.close();
        var _ = miner.seal(SECTORS.get());
        gate.complete(null);

        worker = new Running(MinerDouble.ADMIN_TOKEN, true, params);
        worker.ended.join();

        assertThat(held).isCompleted();
        assertThat(miner.queued()).isOne();
    }

    @Test
    void strangersAreRefusedBeforeTheirBodyIsRead() throws IOException {
        for (String token : List.of("", "not a token", "eyJh.forged.c2ln", MinerDouble.READ_TOKEN)) {
            try (Socket stranger = post(token, 50_000_000)) {
                assertThat(statusOf(stranger)).contains("401");
            }
        }
        assertThat(stored()).isEmpty();
    }

    @Test
    void aTokenWithoutTheRightsOfAWorkerEndsTheStart() throws IOException {
        for (String token : List.of(MinerDouble.READ_TOKEN, "eyJh.forged.c2ln")) {
            worker.close();
            worker = new Running(token, false, params);

            assertThatThrownBy(worker.ended::join)
                    .cause()
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("--perm admin")
                    .hasMessageNotContaining(token);
        }
    }

    private Path calls() {
        return state.resolve("calls");
    }

    private List<String> stored() {
        return List.of(Objects.requireNonNull(calls().toFile().list()));
    }

    /** Sends the headers alone. */
    private Socket post(String token, int length) throws IOException {
        Socket socket = new Socket(listen.getHost(), listen.getPort());
        String headers =
                "POST /rpc/v0 HTTP/1.1\r\nHost: worker\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
                        .formatted(token, length);
        socket.getOutputStream().write(headers.getBytes(UTF_8));
        return socket;
    }

    private static String statusOf(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
}
