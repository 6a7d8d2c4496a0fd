package io.sealgrid.node.monitoring;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds Prometheus's programs on the PATH, or where {@code .ci/run} unpacks them. */
final class PrometheusTools {
    private PrometheusTools() {}

    /** Skips the test if the program is absent. */
    static String find(String name) {
        Map<String, String> environment = System.getenv();
        String cache = environment.getOrDefault("XDG_CACHE_HOME", environment.get("HOME") + "/.cache");
        Optional<Path> program = Stream.concat(
                        Splitter.on(':').omitEmptyStrings().splitToStream(environment.getOrDefault("PATH", "")),
                        Stream.of(cache + "/sealgrid/prometheus/usr/bin"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(program.isPresent(), name + " is not installed");
        return program.orElseThrow().toString();
    }
}
