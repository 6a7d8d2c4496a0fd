package io.sealgrid.node.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.testing.FuzzTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs Jazzer in a JVM of its own. By default that is one short seeded run over all parsers; {@code bin/fuzz} sets the
 * properties for a long run of each.
 */
class FuzzTest {
    private static final int SHORT_RUNS = 1500;

    /** A short run is over before the optimizing compiler has paid for itself. */
    private static final int QUICK_JIT = 1;

    private static final int FULL_JIT = 4;

    private record Outcome(long runs, long seedEdges, long edges, Duration cpu) {}

    @TestFactory
    Stream<DynamicTest> parsersGiveNothingButResultsAndClearRefusals() {
        Integer seconds = Integer.getInteger("fuzz.seconds");
        if (seconds == null) {
            return Stream.of(DynamicTest.dynamicTest("all", () -> {
                Outcome outcome = fuzz(
                        "all", Fuzzer.PARSERS, QUICK_JIT, "-runs=" + SHORT_RUNS, "-seed=" + Long.getLong("seed", 1));

                assertThat(outcome.runs()).isGreaterThanOrEqualTo(SHORT_RUNS);
                assertThat(outcome.edges()).isGreaterThan(outcome.seedEdges());
            }));
        }
        List<String> asked = Splitter.on(' ').omitEmptyStrings().splitToList(System.getProperty("fuzz.parsers", ""));
        return (asked.isEmpty() ? Fuzzer.PARSERS : asked)
                .stream()
                        .map(parser -> DynamicTest.dynamicTest(parser, () -> {
                            Outcome outcome = fuzz(parser, List.of(parser), FULL_JIT, "-max_total_time=" + seconds);
                            System.out.printf(
                                    "%s: no fault in %d inputs and %d CPU seconds; edges: %d by the seeds, %d in all%n",
                                    parser,
                                    outcome.runs(),
                                    outcome.cpu().toSeconds(),
                                    outcome.seedEdges(),
                                    outcome.edges());
                        }));
    }

    private static Outcome fuzz(String name, List<String> parsers, int jitLevel, String... limits)
            throws IOException, InterruptedException {
        Path folder = Path.of("target", "fuzz", name).toAbsolutePath();
        writeSeeds(parsers, folder);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + jitLevel,
                "-XX:+EnableDynamicAgentLoading",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzzer.class.getName(),
                "--target_args=" + String.join(" ", parsers),
                "--instrumentation_includes=io.sealgrid.**:com.fasterxml.jackson.core.**:org.tukaani.xz.**",
                "--custom_hook_includes=io.sealgrid.**",
                "-timeout=120",
                "-print_final_stats=1",
                "corpus"));
        command.addAll(List.of(limits));
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Duration cpu = Duration.ZERO;
        try {
            while (!jazzer.waitFor(1, TimeUnit.SECONDS)) {
                cpu = jazzer.info().totalCpuDuration().orElse(cpu);
            }
        } finally {
            jazzer.destroyForcibly();
        }
        String text = Files.readString(log, ISO_8859_1);
        assertThat(jazzer.exitValue())
                .as(
                        "%s has the input and the log, which ends:%n%s",
                        folder, text.substring(Math.max(0, text.length() - 4000)))
                .isZero();
        return new Outcome(
                number(text, "number_of_executed_units: (\\d+)"),
                number(text, "INITED cov: (\\d+)"),
                number(text, "DONE +cov: (\\d+)"),
                cpu);
    }

    private static void writeSeeds(List<String> parsers, Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        int count = 0;
        for (int i = 0; i < parsers.size(); i++) {
            FuzzTarget target = Fuzzer.target(parsers.get(i), folder.resolve("scratch"));
            List<byte[]> good = target.seeds();
            for (byte[] seed : good) {
                // A seed that is refused would leave the rest of its parser unreached.
                target.read(seed);
            }
            for (byte[] seed : Iterables.concat(good, target.refusedSeeds())) {
                Files.write(corpus.resolve("seed-" + count++), Bytes.concat(new byte[] {(byte) i}, seed));
            }
        }
    }

    private static long number(String log, String pattern) {
        MatchResult match =
                Pattern.compile(pattern).matcher(log).results().findFirst().orElseThrow();
        return Long.parseLong(match.group(1));
    }
}
