package io.sealgrid.node.cli;

import static io.sealgrid.node.testing.TestFarm.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.HostAndPort;
import io.sealgrid.node.internal.lotus.MinerDouble;
import io.sealgrid.node.internal.lotus.MinerJob;
import io.sealgrid.node.internal.lotus.SimulatedSealers;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class LotusWorkerCommandTest {
    private final HostAndPort listen = TestFarm.freeAddress();
    private final HostAndPort http = TestFarm.freeAddress();
    private final List<Process> processes = new ArrayList<>();

    @TempDir
    Path folder;

    private MinerDouble miner;

    @BeforeEach
    void startMiner() throws IOException {
        SimulatedSealers.writeKeys(folder);
        miner = new MinerDouble(2048, Duration.ofMillis(200));
    }

    @AfterEach
    void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        miner.close();
    }

    @Test
    void callsOutliveAKillAndAreJobsLikeAnyOther() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        ForgingDevice device = new ForgingDevice("GPU-0", 3);
        device.onPartition(partition -> {
            var _ = release.thenRun(partition::prove);
        });
        MinerJob sector = MinerJob.sectors("sealed-2KiB").get();
        try (TestFarm farm = new TestFarm()) {
            Process first = start(TestFarm.freeAddress().toString());
            await(() -> log().contains("listening on") || !first.isAlive());
            CompletableFuture<byte[]> sealed = miner.send(sector, listen);
            CompletableFuture<byte[]> updated = miner.send(MinerJob.update(), listen);
            first.destroyForcibly().waitFor();

            farm.addNode(membership -> SimulatedSealers.plan(membership, device));
            Process second = start(farm.address());
            await(() -> miner.limit(sector) == 5 || !second.isAlive());
            JsonNode jobs = new ObjectMapper()
                    .readTree(Run.of("jobs", "--json", "--cluster", farm.address())
                            .out())
                    .required("jobs");
            assertThat(jobs.findValuesAsText("miner")).containsExactly("f01000", "f01000");
            assertThat(jobs.findValuesAsText("submitter")).allMatch(name -> name.contains("lotus-worker"));
            JsonNode update = jobs.valueStream()
                    .filter(job -> job.required("sector").asLong() == 77)
                    .findFirst()
                    .orElseThrow();

            Run cancel = Run.of("jobs", "cancel", update.required("id").asText(), "--cluster", farm.address());
            assertThat(cancel.err()).contains("costs one of a sector's three tries");
            assertThatThrownBy(updated::join).hasMessageContaining("an operator has cancelled the job");
            release.complete(null);
            assertThat(sector.isProvedBy(sealed.join())).isTrue();
            try (InputStream page =
                    URI.create("http://" + http + "/metrics").toURL().openStream()) {
                assertThat(new String(page.readAllBytes(), UTF_8))
                        .contains("sealgrid_gateway_jobs_total{kind=\"porep\",outcome=\"completed\"} 1");
            }

            second.destroy();
            assertThat(second.waitFor()).isZero();
        }
        assertThat(miner.sessions()).isZero();
        assertThat(log()).contains("INFO ready").doesNotContain(MinerDouble.ADMIN_TOKEN, MinerDouble.OWN_TOKEN);
    }

    @Test
    void aMissingStateOrMinerIsNamedAtOnce() {
        Map<String, String> noRepo = Map.of("HOME", folder.toString());
        Run stateless = Run.in(miner.environment(MinerDouble.ADMIN_TOKEN), "lotus-worker");
        Run minerless = Run.in(
                noRepo,
                "lotus-worker",
                "--state",
                folder.resolve("state"),
                "--params",
                folder,
                "--test-params",
                "--cluster",
                TestFarm.freeAddress());

        assertThat(List.of(stateless.status(), minerless.status())).containsOnly(2);
        assertThat(stateless.err()).contains("--state DIR");
        assertThat(minerless.err()).contains("MINER_API_INFO");
    }

    @Test
    void theDoctorChecksTheMinerAndTheToken() {
        Run good = doctor(MinerDouble.ADMIN_TOKEN, "--lotus");
        Run weak = doctor(MinerDouble.READ_TOKEN, "--lotus");
        Run forged = doctor("eyJh.forged.c2ln", "--lotus");
        miner.kill();
        Run away = doctor(MinerDouble.ADMIN_TOKEN, "--lotus");
        Run ofNode = doctor(
                MinerDouble.ADMIN_TOKEN, "--skip=cpu,temp,devices,memory,huge-pages,limits,cache,params,tls,network");

        assertThat(good.out()).startsWith("ok   lotus: the miner f01000 answers");
        assertThat(weak.out()).startsWith("FAIL").contains("lacks the right 'admin'", "--perm admin");
        assertThat(forged.out()).startsWith("FAIL").contains("refuses the token");
        assertThat(away.out()).startsWith("FAIL lotus: cannot reach the miner");
        assertThat(ofNode.out()).contains("warn lotus: cannot reach the miner");
        assertThat(List.of(good, weak, forged, away, ofNode))
                .noneMatch(run -> run.out().contains("eyJh"))
                .extracting(Run::status)
                .containsExactly(0, 1, 1, 1, 0);
    }

    private Run doctor(String token, String option) {
        return Run.in(miner.environment(token), "doctor", option);
    }

    /** Its host's node has settings that would stop it, if it took them. */
    private Process start(String farm) throws IOException {
        List<String> command = NodeProcess.java(
                folder,
                "-Xmx384m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                Main.class.getName(),
                "lotus-worker");
        command.addAll(List.of("--params", folder.toString(), "--test-params", "--cluster", farm));
        command.addAll(List.of("--listen", listen.toString(), "--state", folder + "/state", "--http", http.toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().putAll(miner.environment(MinerDouble.ADMIN_TOKEN));
        builder.environment().put("SEALGRID_HTTP", listen.toString());
        processes.add(builder.start());
        return processes.getLast();
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
