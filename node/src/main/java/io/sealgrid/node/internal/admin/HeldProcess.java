package io.sealgrid.node.internal.admin;

import io.sealgrid.node.internal.device.ProcessId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A command that has its process before it runs. So a node can watch that process from before it frees a card, and there is no
 * moment at which killing this one would leave the card and the command at odds.
 */
final class HeldProcess implements AutoCloseable {
    /** Waits while the file $1 exists and this process lives, then becomes the command. */
    private static final String SCRIPT = """
            while [ -e "$1" ]; do
                read -r _ _ _ parent _ </proc/$$/stat
                [ "$parent" = "$2" ] || { rm -f "$1"; exit 1; }
                sleep 0.1
            done
            shift 2
            exec "$@"
            """;

    private final Path latch = Files.createTempFile("sealgrid-lend-", "");
    private final Process process;

    /** It shares this process's standard streams. */
    HeldProcess(List<String> command, Map<String, String> variables) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "/bin/sh",
                "-c",
                SCRIPT,
                "sealgrid",
                latch.toString(),
                Long.toString(ProcessHandle.current().pid())));
        words.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
        builder.environment().putAll(variables);
        process = builder.start();
    }

    ProcessId id() throws IOException {
        return ProcessId.of(process.pid()).orElseThrow(() -> new IOException("the command's process was killed"));
    }

    /** Returns the command's exit status. An interrupt is passed on as SIGTERM, and the command decides when it ends. */
    int run() throws IOException {
        Files.delete(latch);
        try {
            return process.waitFor();
        } catch (InterruptedException signal) {
            process.destroy();
            return process.onExit().join().exitValue();
        }
    }

    /** A command that has not been run never will be. */
    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.deleteIfExists(latch);
    }
}
