package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.protobuf.Empty;
import io.sealgrid.node.gateway.wire.GetMetricsResponse;
import io.sealgrid.node.gateway.wire.ProveRequest;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.release.Listing;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.Http;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Compares with the last release what the commands take and what they really print. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReleasedCommandsTest {
    private static final String CIRCUIT = "window-2KiB";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern LABEL = Pattern.compile("[{,](\\w+)=\"");

    private final ForgingDevice device = new ForgingDevice("GPU-0", 3);
    private final List<String> keys = new ArrayList<>();
    private final List<String> monitoring = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void everyCommandAndFlagIsStillThere() throws IOException {
        Listing.COMMANDS.assertKeptBy(Commands.all().flatMap(command -> usage(command.getCommandSpec())));
    }

    @Test
    void everySettingIsStillThere() throws IOException {
        String unknown = "Q".repeat(40);
        Path file = Files.writeString(folder.resolve("settings"), unknown.toLowerCase(Locale.ROOT) + " = 1");

        Listing.SETTINGS.assertKeptBy(Stream.of(
                        Run.of("completion", "bash", "--settings", file),
                        Run.in(Map.of("SEALGRID_" + unknown, "1"), "completion", "bash"))
                .flatMap(refusal ->
                        Splitter.on(", ").splitToStream(refusal.err().strip().replaceFirst(".*; there are ", ""))));
    }

    @Test
    void everyJsonKeyRouteAndMetricIsStillThere() throws Exception {
        String params = "--params=" + RealParameters.folder(CIRCUIT);
        Path job = ReferenceFiles.writeJob(CIRCUIT, folder);
        Path trace = folder.resolve("trace.json");

        for (String kind : List.of("sealed", "window", "snap")) {
            collect("check " + kind, run("check", ReferenceFiles.writeJob(kind + "-2KiB", folder)));
        }
        collect("circuit", run("circuit", CIRCUIT));
        collect("witness", run("witness", job));
        collect("params list", run("params", "list", "--json", params));
        String own = "--listen=" + TestFarm.freeAddress();
        collect("doctor", run("doctor", "--json", params, "--test-params", "--circuits=" + CIRCUIT, own));
        collect(
                "bench",
                run("bench", CIRCUIT, job, params, "--test-params", "--json", "--sectors=1", "--trace=" + trace));
        collect("bench --trace", Files.readString(trace));
        collectFromAFarm(params);

        Listing.JSON.assertKeptBy(keys.stream());
        Listing.MONITORING.assertKeptBy(monitoring.stream());
    }

    private void collectFromAFarm(String params) throws Exception {
        HostAndPort node = TestFarm.freeAddress();
        HostAndPort http = TestFarm.freeAddress();
        HostAndPort gateway = TestFarm.freeAddress();
        String circuits = "--circuits=" + CIRCUIT;
        String cluster = "--cluster=" + node;
        BlockingQueue<ForgingDevice.Partition> held = new LinkedBlockingQueue<>();
        device.onPartition(held::add);

        try (AutoCloseable _ =
                serve(node, "node", params, "--test-params", circuits, "--listen=" + node, "--http=" + http)) {
            TestFarm.await(() -> Http.get(http, "/readyz").status() == 200);
            try (AutoCloseable _ = serve(
                            gateway, "gateway", params, "--test-params", circuits, cluster, "--listen=" + gateway);
                    GatewayClient curio = new GatewayClient(gateway.toString())) {
                Future<ProveResponse> proof = curio.start(
                        "Prove",
                        ProveRequest.newBuilder().setSubmit(GatewayClient.request(CIRCUIT)),
                        ProveResponse.getDefaultInstance());
                ForgingDevice.Partition running = held.take();
                collect("status", run("status", "--json", cluster));
                running.prove();
                proof.get();
                collectMetrics(curio.call("GetMetrics", Empty.newBuilder(), GetMetricsResponse.getDefaultInstance())
                        .getPrometheusText());
            }
            collectMetrics(Http.get(http, "/metrics").body());
            // The answer for an unknown page names the others.
            Pattern.compile("/\\w+")
                    .matcher(Http.get(http, "/no-such-page").body() + Listing.MONITORING.released())
                    .results()
                    .filter(route -> Http.get(http, route.group()).status() == 200)
                    .forEach(route -> monitoring.add("GET " + route.group()));
        }
    }

    /** Returns once the command listens. Closing stops it, as a signal does. */
    private AutoCloseable serve(HostAndPort address, Object... args) throws Exception {
        FutureTask<String> command = new FutureTask<>(() -> run(args));
        Thread thread = Thread.ofPlatform().daemon().start(command);
        TestFarm.await(() -> command.isDone() || listens(address));
        if (command.isDone()) {
            throw new AssertionError("ended at once: " + command.get());
        }
        return () -> {
            thread.interrupt();
            command.get();
        };
    }

    private static boolean listens(HostAndPort address) {
        try (Socket _ = new Socket(address.getHost(), address.getPort())) {
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    private String run(Object... args) {
        Run run = Run.on(_ -> List.of(device), Map.of(), args);
        // The doctor may find fault with the host, and still prints its report.
        if (!args[0].equals("doctor")) {
            assertThat(run.status()).as(run.err()).isZero();
        }
        return run.out();
    }

    private void collect(String command, String json) {
        try {
            paths("", JSON.readTree(json)).forEach(path -> keys.add(command + ": " + path));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Stream<String> paths(String path, JsonNode value) {
        Stream<String> below = value.isObject()
                ? value.propertyStream().flatMap(field -> paths(path + "." + field.getKey(), field.getValue()))
                : value.valueStream().flatMap(item -> paths(path + "[]", item));
        String type = value.getNodeType().name().toLowerCase(Locale.ROOT);
        return Stream.concat(Stream.of((path.isEmpty() ? "." : path) + " " + type), below);
    }

    private void collectMetrics(String text) {
        text.lines().filter(line -> line.startsWith("sealgrid_")).forEach(line -> {
            String name = line.replaceFirst("[{ ].*", "");
            monitoring.add(name);
            LABEL.matcher(line).results().forEach(label -> monitoring.add(name + " by " + label.group(1)));
        });
    }

    private static Stream<String> usage(CommandSpec command) {
        Stream<String> flags = command.options().stream()
                .flatMap(option -> Arrays.stream(option.names()).flatMap(name -> usage(" " + name, option)));
        Stream<String> operands = command.positionalParameters().stream()
                .flatMap(operand -> usage(" operand " + operand.index().min(), operand));
        return Stream.concat(Stream.of(""), Stream.concat(flags, operands)).map(part -> command.qualifiedName() + part);
    }

    private static Stream<String> usage(String name, ArgSpec argument) {
        List<String> facts = new ArrayList<>();
        if (argument.arity().min() == 0) {
            facts.add(name);
        }
        if (argument.arity().max() > 0) {
            facts.add(name + " VALUE");
        }
        if (argument.isMultiValue()) {
            facts.add(name + " takes several");
        }
        if (!argument.required()) {
            facts.add(name + " may be left out");
        }
        Objects.requireNonNullElse(argument.completionCandidates(), List.<String>of())
                .forEach(word -> facts.add(name + " takes " + word.toLowerCase(Locale.ROOT)));
        return facts.stream();
    }
}
