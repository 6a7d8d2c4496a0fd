package io.sealgrid.node.bench;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.Stage;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.JsonKeys;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Checks the benchmark's bookkeeping on a simulated device, whose spans and sizes are known. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BenchmarkTest {
    private final AtomicInteger parses = new AtomicInteger();

    @TempDir
    Path params;

    @Test
    void parsesEverySectorAnewAndReportsWhatTheDeviceDid() throws Exception {
        Report report = run(TestFarm::randomBlinding);

        JsonNode json = new ObjectMapper().readTree(report.json());
        assertThat(parses).hasValue(1 + 1 + 4);
        assertThat(JsonKeys.of(json))
                .isEqualTo(
                        "circuit job key devices cpus partitions start_to_ready_seconds warm_up_seconds alone_seconds"
                                + " sustained_seconds cpu_seconds uploaded_gib peak_rss_gib planned_vram_gib peak_vram_gib"
                                + " parse_seconds verify_partition_ms stages sectors");
        assertThat(JsonKeys.of(json.at("/devices/0")))
                .isEqualTo("id name depth used_gib resident_srs_gib streamed_srs_gib");
        assertThat(JsonKeys.of(json.at("/sectors/0"))).isEqualTo("seconds rss_gib");
        assertThat(JsonKeys.of(slices(report.trace()).getFirst())).isEqualTo("ph pid tid cat name ts dur args");
        assertThat(json.required("uploaded_gib").asDouble()).isEqualTo(13);
        assertThat(json.required("planned_vram_gib").asDouble()).isEqualTo(3);
        assertThat(json.required("stages").required(2))
                .hasToString(
                        "{\"lane\":\"kernel\",\"stage\":\"ntt\",\"spans\":2.0,\"partition_ms\":4.0,\"span_ms\":2.0}");
        assertThat(json.required("sectors")).hasSize(4);
        double total = json.required("sectors")
                .valueStream()
                .mapToDouble(sector -> sector.required("seconds").asDouble())
                .sum();
        assertThat(json.required("sustained_seconds").asDouble()).isCloseTo(total / 4, within(0.002));
        assertThat(report.text()).containsPattern("kernel +ntt +2.0 +4.00 +2.00");
        assertThat(report.lastProofHex()).hasSize(13 * 384);
        assertThat(slices(report.trace()).stream()
                        .map(slice -> slice.required("name").asText()))
                .containsOnly("parse", "witness", "upload", "ntt", "verify")
                .hasSize(6 * (1 + 13 * 5));
    }

    @Test
    void refusesToReportOnProofsThatRepeat() {
        Blinding fixed = TestKey.fromLabel("test").blinding();

        assertThatThrownBy(() -> run(() -> fixed)).isInstanceOf(RepeatedProofException.class);
    }

    @Test
    void stagesThatOverlapGetTracksOfTheirOwn() throws IOException {
        Trace trace = new Trace(1_000);
        trace.add("device", new Stage("kernel", "second", 3_000, 9_000), "b");
        trace.add("device", new Stage("kernel", "first", 1_000, 5_000), "a");
        trace.add("device", new Stage("kernel", "third", 5_000, 6_000), "c");
        trace.add("device", new Stage("copy", "upload", 20_000, 21_000), "c");

        Map<Integer, List<JsonNode>> tracks = slices(trace.toJson()).stream()
                .collect(groupingBy(slice -> slice.required("tid").asInt()));

        assertThat(tracks.values().stream()
                        .map(track -> track.stream()
                                .map(slice -> slice.required("name").asText() + " " + slice.required("ts") + "+"
                                        + slice.required("dur"))
                                .toList()))
                .containsExactlyInAnyOrder(
                        List.of("first 0+4", "third 4+1"), List.of("second 2+6"), List.of("upload 19+1"));
    }

    private Report run(Supplier<Blinding> blinding) throws InterruptedException, ExecutionException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        ProgressBar bar = new ProgressBar(new PrintWriter(Writer.nullWriter()), false, System::nanoTime);
        try (Node node = Node.start(TestFarm.plan(
                        TestFarm::embedded,
                        (circuit, _) -> TestFarm.hollowKey(circuit),
                        blinding,
                        new ForgingDevice("GPU-0", 3)));
                ProofClient client = TestFarm.attach(node.instanceName(), params)) {
            Benchmark benchmark = new Benchmark(
                    node,
                    client,
                    () -> {
                        parses.incrementAndGet();
                        return TestFarm.sector("sealed-2KiB-ni");
                    },
                    bar);
            return benchmark.run("porep-2KiB", Duration.ofSeconds(1), 4);
        }
    }

    private static List<JsonNode> slices(String trace) throws IOException {
        return new ObjectMapper()
                .readTree(trace)
                .required("traceEvents")
                .valueStream()
                .filter(event -> event.required("ph").asText().equals("X"))
                .toList();
    }
}
