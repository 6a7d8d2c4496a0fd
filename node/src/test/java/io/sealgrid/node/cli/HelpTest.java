package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class HelpTest {
    static Stream<String> commands() {
        return Commands.all().map(command -> command.getCommandSpec().qualifiedName());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelpWithAnExampleThatParses(String command) {
        Run run = Run.of(arguments(command + " --help").toArray());

        assertThat(run.status()).isZero();
        assertThat(run.out()).startsWith("Usage: " + command);
        String example = run.out()
                .lines()
                .filter(line -> line.startsWith("Example: "))
                .findFirst()
                .orElseThrow()
                .replaceAll("^.*?(sealgrid [^)>|]*).*", "$1");
        assertThat(example).startsWith(command);
        assertThat(Commands.root()
                        .parseArgs(arguments(example).toArray(String[]::new))
                        .errors())
                .isEmpty();
    }

    @Test
    void helpAndVersionDoNotNeedGoodSettings() {
        Map<String, String> broken = Map.of("SEALGRID_NONSENSE", "1");

        assertThat(Run.in(broken, "node", "--help").status()).isZero();
        assertThat(Run.in(broken, "--version").out()).startsWith("sealgrid ");
    }

    @ParameterizedTest
    @CsvSource({"ver, verify", "node --witn, --witness-threads", "circuit porep-32, porep-32GiB", "params gen, generate"
    })
    void bashCompletes(String typed, String expected, @TempDir Path folder) throws IOException, InterruptedException {
        Path script = Files.writeString(
                folder.resolve("completion"), Run.of("completion", "bash").out());
        String tab = """
                source "$1"; COMP_LINE="sealgrid $2"; read -ra COMP_WORDS <<<"$COMP_LINE"
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_sealgrid; echo "${COMPREPLY[@]}"
                """;
        Process bash = new ProcessBuilder("bash", "-c", tab, "bash", script.toString(), typed).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(expected);
        assertThat(bash.waitFor()).isZero();
    }

    private static List<String> arguments(String line) {
        List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(line);
        return words.subList(1, words.size());
    }
}
