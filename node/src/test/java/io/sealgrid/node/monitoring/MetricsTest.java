package io.sealgrid.node.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeMetrics;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.Http;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The HTTP pages of a node with one simulated device, which has proved 13 partitions, and of an intake beside it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MetricsTest {
    private static final Path RULES = Path.of("../cluster-config/alerts.yml").toAbsolutePath();
    private static final Path DASHBOARD = Path.of("../cluster-config/grafana-dashboard.json");
    private static final Pattern METRIC = Pattern.compile("\\b((?:sealgrid|process|jvm)_\\w+)(?:\\{([^}]*)})?");
    private static final Pattern EXACT_LABEL = Pattern.compile("\\w+=\"[^\"]*\"");
    private static final Monitor MONITOR = new Monitor(1);
    private static final HostAndPort ADDRESS = TestFarm.freeAddress();
    private static final HostAndPort FRONT_ADDRESS = TestFarm.freeAddress();
    private static final List<Http> WHILE_LOADING = new ArrayList<>();

    @TempDir
    static Path folder;

    private static HttpEndpoint endpoint;
    private static HttpEndpoint frontEnd;
    private static Node node;

    @BeforeAll
    static void startAndProve() throws IOException {
        Optional<Instant> expiry = Optional.of(Instant.ofEpochSecond(2_000_000_000));
        endpoint = HttpEndpoint.open(ADDRESS, MONITOR, expiry);
        IntakeMetrics intake = new Intake(new CompletableFuture<>(), IntakeRules.patient()).metrics();
        intake.describe(List.of(TestFarm.CIRCUIT), expiry);
        frontEnd = HttpEndpoint.open(FRONT_ADDRESS, intake::scrape, intake::state, expiry);
        node = Node.start(TestFarm.plan(
                () -> MONITOR.follow(TestFarm.embedded()),
                (circuit, _) -> {
                    Stream.of("/healthz", "/readyz", "/metrics")
                            .forEach(page -> WHILE_LOADING.add(Http.get(ADDRESS, page)));
                    return TestFarm.hollowKey(circuit);
                },
                TestFarm::randomBlinding,
                new ForgingDevice("GPU-0", 4)));
        MONITOR.follow(node);
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        try (ProofClient client = TestFarm.attach(node.instanceName(), folder)) {
            client.submit(TestFarm.sector("sealed-2KiB-ni")).join();
        }
    }

    @AfterAll
    static void stop() {
        node.close();
        endpoint.close();
        frontEnd.close();
    }

    @Test
    void aNodeIsHealthyWhileItLoadsAndReadyOnlyAfterwards() {
        assertThat(WHILE_LOADING).startsWith(new Http(200, "alive\n"), new Http(503, "loading\n"));
        assertThat(WHILE_LOADING.getLast().body()).contains("\nsealgrid_ready 0.0\n");

        assertThat(Http.get(ADDRESS, "/readyz")).isEqualTo(new Http(200, "ready\n"));
    }

    @Test
    void nothingElseIsServed() {
        assertThat(Http.get(ADDRESS, "/metrics/more").status()).isEqualTo(404);
        assertThat(Http.send("POST", ADDRESS, "/healthz").status()).isEqualTo(405);
        assertThat(Http.send("HEAD", ADDRESS, "/healthz")).isEqualTo(new Http(200, ""));
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        assertThatThrownBy(() -> HttpEndpoint.open(ADDRESS, new Monitor(1), Optional.empty()))
                .hasMessageStartingWith("cannot serve HTTP on " + ADDRESS);
    }

    @Test
    void theMetricsTellWhatTheDeviceDid() {
        System.gc();

        assertThat(metrics().lines())
                .contains(
                        "sealgrid_ready 1.0",
                        "sealgrid_farm_nodes 1.0",
                        "sealgrid_certificate_expiry_timestamp_seconds 2.0E9",
                        "sealgrid_device_state{device=\"GPU-0\",state=\"serving\"} 1.0",
                        "sealgrid_device_state{device=\"GPU-0\",state=\"paused\"} 0.0",
                        "sealgrid_device_used_bytes{device=\"GPU-0\"} " + (double) ForgingDevice.MEMORY.deviceBytes(),
                        "sealgrid_partitions_total{device=\"GPU-0\",outcome=\"proved\"} 13.0",
                        "sealgrid_partitions_total{device=\"GPU-0\",outcome=\"failed\"} 0.0",
                        "sealgrid_partition_duration_seconds_count{circuit=\"porep-2KiB\",device=\"GPU-0\"} 13")
                .anyMatch(line ->
                        line.matches("sealgrid_stage_seconds_total.*lane=\"kernel\",stage=\"ntt\"} 0.05[12].*"));
    }

    @Test
    void theDashboardAndTheRulesUseOnlyMetricsAndLabelsThatExist() throws IOException {
        List<String> series = (metrics() + frontEndMetrics()).lines().toList();

        for (String text : List.of(String.join("\n", panelQueries()), Files.readString(RULES))) {
            assertThat(METRIC.matcher(text).results()).isNotEmpty().allSatisfy(use -> {
                List<String> labels = EXACT_LABEL
                        .matcher(String.valueOf(use.group(2)))
                        .results()
                        .map(MatchResult::group)
                        .toList();
                assertThat(series)
                        .as(use.group())
                        .anyMatch(line -> line.matches(use.group(1) + "[{ ].*")
                                && labels.stream().allMatch(line::contains));
            });
        }
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        List<String> names = Pattern.compile("# TYPE (sealgrid_\\w+)")
                .matcher(metrics() + frontEndMetrics())
                .results()
                .map(type -> "`" + type.group(1).replaceFirst("_max$", "") + "`")
                .toList();

        assertThat(Files.readString(Path.of("../docs/monitoring.md"))).contains(names);
    }

    @Test
    void promtoolAcceptsTheMetricsAndTheRules() throws IOException, InterruptedException {
        promtool(metrics(), "check", "metrics");
        promtool(frontEndMetrics(), "check", "metrics");
        promtool("", "check", "rules", RULES.toString());
    }

    @Test
    void eachAlertFiresOnItsFaultAndNotBefore() throws IOException, InterruptedException {
        String cases = Resources.toString(Resources.getResource(MetricsTest.class, "alerts-test.yml"), UTF_8);
        Files.copy(RULES, folder.resolve("alerts.yml"));

        assertThat(Pattern.compile("alert: (\\w+)")
                        .matcher(Files.readString(RULES))
                        .results())
                .allMatch(alert -> cases.contains("alertname: " + alert.group(1)));
        promtool(
                "",
                "test",
                "rules",
                Files.writeString(folder.resolve("cases.yml"), cases).toString());
    }

    @Test
    void aRealPrometheusScrapesTheNodeAndAnswersEveryPanel() throws IOException, InterruptedException {
        HostAndPort api = TestFarm.freeAddress();
        Path log = folder.resolve("prometheus.log");
        Path config = Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 1s}
                rule_files: ['%s']
                scrape_configs:
                  - {job_name: sealgrid, static_configs: [{targets: ['%s']}]}
                  - {job_name: sealgrid-gateway, static_configs: [{targets: ['%s']}]}
                """.formatted(RULES, ADDRESS, FRONT_ADDRESS));
        Process prometheus = new ProcessBuilder(
                        PrometheusTools.find("prometheus"),
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + api)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            // A rate needs two scrapes.
            while (query(api, "rate(sealgrid_partitions_total[1m]) and on () rate(sealgrid_gateway_jobs_total[1m])")
                    .isEmpty()) {
                assertThat(prometheus.isAlive()).as(Files.readString(log)).isTrue();
                Thread.sleep(200);
            }

            assertThat(query(api, "sum(sealgrid_partitions_total)")
                            .at("/0/value/1")
                            .asText())
                    .isEqualTo("13");
            for (String panel : panelQueries()) {
                assertThat(query(
                                api,
                                panel.replaceAll("\\$(instance|gateway)", ".+").replace("$__rate_interval", "1m")))
                        .as(panel)
                        .isNotEmpty();
            }
        } finally {
            prometheus.destroyForcibly().waitFor();
        }
    }

    /** The series of the answer; none while Prometheus starts. */
    private static JsonNode query(HostAndPort api, String expression) throws IOException {
        ObjectMapper json = new ObjectMapper();
        try {
            Http answer = Http.get(api, "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8));
            return answer.status() == 200 ? json.readTree(answer.body()).at("/data/result") : json.createArrayNode();
        } catch (UncheckedIOException notListening) {
            return json.createArrayNode();
        }
    }

    private static List<String> panelQueries() throws IOException {
        return new ObjectMapper().readTree(DASHBOARD.toFile()).findValuesAsText("expr");
    }

    private static String metrics() {
        return Http.get(ADDRESS, "/metrics").body();
    }

    private static String frontEndMetrics() {
        return Http.get(FRONT_ADDRESS, "/metrics").body();
    }

    private static void promtool(String input, String... arguments) throws IOException, InterruptedException {
        Process tool = new ProcessBuilder(
                        Stream.concat(Stream.of(PrometheusTools.find("promtool")), Stream.of(arguments))
                                .toList())
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = tool.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        assertThat(tool.waitFor()).as(output).isZero();
    }
}
