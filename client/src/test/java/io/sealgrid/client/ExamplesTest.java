package io.sealgrid.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The API as an application that depends on this module alone sees it. */
class ExamplesTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/java-api.md"})
    void theExamplesCompile(String page) throws IOException {
        List<String> examples = JAVA_BLOCK
                .matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(examples).isNotEmpty();
        for (String example : examples) {
            assertCompiles(List.of(
                    Files.writeString(folder.resolve("Example.java"), example).toString()));
        }
    }

    @Test
    void everyPublicPartOfTheApiHasJavadoc() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/main/java/io/sealgrid/client"))) {
            Stream<String> sources = files.filter(Files::isRegularFile).map(Path::toString);

            assertCompiles(
                    Stream.concat(Stream.of("-Xdoclint:all/protected"), sources).toList());
        }
    }

    @Test
    void noCudaIsOnTheClassPath() {
        assertThatThrownBy(() -> Class.forName("jcuda.driver.JCudaDriver")).isInstanceOf(ClassNotFoundException.class);
    }

    private void assertCompiles(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                "-Werror", "-proc:none", "-d", folder.toString(), "-cp", System.getProperty("java.class.path")));
        command.addAll(arguments);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, command.toArray(String[]::new));

        assertThat(status).as(messages.toString(UTF_8)).isZero();
    }
}
