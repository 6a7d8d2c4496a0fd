package io.sealgrid.node.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
    @TempDir
    Path temporary;

    /** Holds a folder until it is killed, or its input ends. */
    public static void main(String[] args) throws IOException {
        try (StateFolder _ = StateFolder.open(Path.of(args[0]))) {
            System.out.println("locked");
            var _ = System.in.read();
        }
    }

    @Test
    void oneProcessHasItUntilItIsKilled() throws IOException {
        Path folder = temporary.resolve("new/state");
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--class-path=" + System.getProperty("java.class.path"),
                        StateFolderTest.class.getName(),
                        folder.toString())
                .start();
        try {
            assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("locked");
            assertThatThrownBy(() -> StateFolder.open(folder)).hasMessageContaining("another process uses");
        } finally {
            holder.destroyForcibly().onExit().join();
        }
        try (StateFolder state = StateFolder.open(folder)) {
            assertThat(state.resolve("file")).hasParentRaw(folder.toRealPath());
        }
    }

    @Test
    void anotherNameForItIsRefusedToo() throws IOException {
        Path folder = temporary.resolve("state");
        Path link = Files.createSymbolicLink(temporary.resolve("link"), folder);
        try (StateFolder _ = StateFolder.open(folder)) {
            assertThatThrownBy(() -> StateFolder.open(link)).hasMessageContaining("another process uses");
        }
        StateFolder.open(link).close();
    }

    @Test
    void aFileIsNoFolder() throws IOException {
        Path file = Files.writeString(temporary.resolve("file"), "kept");

        assertThatThrownBy(() -> StateFolder.open(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(file + ": it is not a folder; ");
        assertThat(file).hasContent("kept");
    }
}
