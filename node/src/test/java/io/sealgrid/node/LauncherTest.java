package io.sealgrid.node;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/sealgrid} in a made-up checkout, with stand-ins for Maven and Java that tell how they were called. */
class LauncherTest {
    private record Result(int status, String out, String err) {}

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void makeCheckout() throws IOException {
        for (String script : List.of("bin/sealgrid", "bin/lib/toolchain.sh", "bin/lib/launch.sh")) {
            Files.copy(Path.of("..", script), place("my checkout/" + script), COPY_ATTRIBUTES);
        }
        Files.createFile(place("my checkout/node/src/main/Main.java"));
        Files.createSymbolicLink(place("links/sealgrid"), home.resolve("my checkout/bin/sealgrid"));
        jdk("default", "17.0.15");
        jdk("beside", "25.0.1");
        script("tools/mvn", """
                echo "$JAVA_HOME" >> "$HOME/builds"
                cat > /dev/null
                echo "noise from Maven"
                [ -e "$HOME/broken" ] && exit 1
                sleep 0.2
                mkdir -p "$HOME/my checkout/node/target" && touch "$HOME/my checkout/node/target/sealgrid.jar"
                """);
        Files.writeString(home.resolve("input"), "standard input\n");
        environment.put("HOME", home.toString());
        environment.put("JAVA_HOME", home.resolve("default").toString());
        environment.put("PATH", "%1$s/tools:%1$s/default/bin:%1$s/beside/bin:/usr/bin:/bin".formatted(home));
    }

    @Test
    void buildsQuietlyWithJdk25AndHandsOverArgumentsInputAndStatus() throws Exception {
        environment.put("SEALGRID_JAVA_OPTS", " -Xmx1g\n-Dall=* ");

        Result result = finish(start("prove", "two words", ""));

        assertThat(result.status()).isEqualTo(7);
        assertThat(result.out().lines())
                .startsWith(home + "/beside/bin/java")
                .containsSubsequence("-Xmx2g", "-Xmx1g", "-Dall=*", "-jar")
                .endsWith(home + "/my checkout/node/target/sealgrid.jar", "prove", "two words", "", "standard input");
        assertThat(result.err()).contains("building").doesNotContain("noise");
        assertThat(builds()).containsExactly(home + "/beside");
    }

    @Test
    void buildsAgainOnlyAfterASourceOrTheCudaCompilerChanges() throws Exception {
        finish(start());
        assertThat(finish(start()).err()).isEmpty();
        assertThat(builds()).hasSize(1);

        Path source = home.resolve("my checkout/node/src/main/Main.java");
        Files.setLastModifiedTime(source, FileTime.from(Instant.now().minusMillis(20)));
        finish(start());
        assertThat(builds()).hasSize(2);

        Files.delete(source);
        finish(start());
        assertThat(builds()).hasSize(3);

        script("tools/nvcc", "echo Cuda compilation tools, release 12.9, V12.9.86");
        assertThat(finish(start()).err()).doesNotContain("CUDA back end was not built");
        assertThat(builds()).hasSize(4);
    }

    @Test
    void twoAtOnceShareOneBuild() throws Exception {
        for (Process process : List.of(start(), start())) {
            assertThat(finish(process).status()).isEqualTo(7);
        }
        assertThat(builds()).hasSize(1);
    }

    @Test
    void aFailedBuildIsShownAndNoOldJarIsRun() throws Exception {
        Files.createFile(place("my checkout/node/target/sealgrid.jar"));
        Files.createFile(home.resolve("broken"));

        Result result = finish(start());

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("noise from Maven", "the build failed");
    }

    private Process start(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(home + "/links/sealgrid"), Stream.of(arguments))
                                .toList())
                .directory(home.toFile())
                .redirectInput(home.resolve("input").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static Result finish(Process process) throws IOException, InterruptedException {
        return new Result(
                process.waitFor(),
                process.inputReader().readAllAsString(),
                process.errorReader().readAllAsString());
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(home.resolve("builds"));
    }

    private void jdk(String folder, String version) throws IOException {
        Files.writeString(place(folder + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
        script(folder + "/bin/javac", "");
        script(folder + "/bin/java", "printf '%s\\n' \"$0\" \"$@\"; cat; exit 7");
    }

    private void script(String file, String body) throws IOException {
        Path script = Files.writeString(place(file), "#!/bin/sh\n" + body);
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    /** A path under the made-up home whose folder exists. */
    private Path place(String file) throws IOException {
        Path path = home.resolve(file);
        Files.createDirectories(path.getParent());
        return path;
    }
}
