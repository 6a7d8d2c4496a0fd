package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.settings.Setting;
import io.sealgrid.node.internal.settings.Settings;
import io.sealgrid.node.internal.settings.SettingsFile;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.CommandSpec;

class SettingsTest {
    @TempDir
    Path folder;

    @Test
    void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
        Path file = write("device-timeout = 1\nwitness-threads = 1\ndevices = 1\ncircuits = porep-2KiB, porep-8MiB");
        Map<String, String> variables =
                Map.of("SEALGRID_DEVICE_TIMEOUT", "2", "SEALGRID_WITNESS_THREADS", "2", "SEALGRID_DEVICES", "");

        CommandSpec node = parse(variables, file, "node", "--device-timeout=3");

        assertThat(value(node, "--device-timeout")).isEqualTo(new Count(3));
        assertThat(value(node, "--witness-threads")).isEqualTo(new Count(2));
        assertThat(value(node, "--devices")).isEqualTo("1");
        assertThat(value(node, "--circuits")).hasToString("[porep-2KiB, porep-8MiB]");
    }

    @Test
    void aFlagReplacesAListAndTurnsASwitchOff() throws IOException {
        Path file = write("cluster = 127.0.0.1:5001,127.0.0.1:5002\ninsecure = yes\ntest-params = True");

        CommandSpec node = parse(Map.of(), file, "node", "--cluster=127.0.0.1:5003", "--insecure=false");

        assertThat(value(node, "--cluster")).hasToString("[127.0.0.1:5003]");
        assertThat(value(node, "--insecure")).isEqualTo(false);
        assertThat(value(node, "--test-params")).isEqualTo(true);
    }

    @Test
    void aSwitchThatIsSetCanStillBeGivenAsAFlag() throws IOException {
        CommandSpec node = parse(Map.of(), write("test-params = true"), "node", "--test-params");

        assertThat(value(node, "--test-params")).isEqualTo(true);
    }

    @Test
    void aPathCountsFromTheFileAndIsNeverExpanded() throws IOException {
        Path file = write("tls = member\nparams = '/a #b/${env:HOME}' # comment\nconfig = # none");

        CommandSpec node = parse(Map.of(), file, "node");

        assertThat(value(node, "--tls")).isEqualTo(folder.resolve("member"));
        assertThat(value(node, "--params")).hasToString("/a #b/${env:HOME}");
        assertThat(value(node, "--config")).isNull();
    }

    @Test
    void theFileMayComeFromAnyEditor() {
        String text = "\ufeff# a farm\r\n\r\n  miner=\"f01234\"\r\n";

        for (byte[] content : List.of(
                text.getBytes(UTF_8),
                text.substring(1).getBytes(UTF_8),
                text.getBytes(UTF_16LE),
                text.getBytes(UTF_16BE))) {
            assertThat(SettingsFile.parse(content, "f")).isEqualTo(Map.of("miner", new Setting("f01234", "f, line 3")));
        }
    }

    @Test
    void aLetterOfAnUnknownEncodingIsRefusedAndNotGuessed() {
        assertThatThrownBy(() -> SettingsFile.parse("params = /donn\u00e9es".getBytes(ISO_8859_1), "f"))
                .hasMessage("f is not text in UTF-8");
        assertThat(SettingsFile.parse(new byte[0], "f")).isEmpty();
    }

    @Test
    void oneFileServesCommandsThatUseOnlySomeOfIt() throws IOException {
        Path job = ReferenceFiles.writeJob("sealed-2KiB", folder);
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        Path proof = Files.writeString(
                folder.resolve("proof"),
                ReferenceFiles.jobAnswers("sealed-2KiB").getFirst().proof());
        Path file = write("params = .\ntest-params = true\ndevices = cpu\ncluster = 127.0.0.1:5001");
        Run valid = new Run(0, "valid\n", "");

        assertThat(Run.of("verify", job, proof, "--settings", file)).isEqualTo(valid);
        assertThat(Run.of("--settings", file, "verify", job, proof)).isEqualTo(valid);
        assertThat(Run.in(Map.of("SEALGRID_SETTINGS", file.toString()), "verify", job, proof))
                .isEqualTo(valid);
        assertThat(Run.of("prove", "absent.json", "--settings", file).err()).contains("absent.json: no such file");
    }

    @Test
    void commandsThatMakeParametersLeaveTheHostsFolderAlone() throws IOException {
        Path file = write("params = official");

        assertThat(value(parse(Map.of(), file, "bench", "porep-2KiB", "job"), "--params"))
                .isNull();
        assertThat(Run.of("params", "generate", "porep-2KiB", "--insecure-label=x", "--settings", file)
                        .err())
                .contains("Missing required option: '--params");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            witnes-threads = 2      | line 2: there is no setting "witnes-threads"; did you mean witness-threads?
            device_memory = 1GiB    | did you mean device-memory?
            force = true            | there is no setting "force"; there are params,
            miner = 2               | line 2: "miner" is already set in
            params: /x              | line 2: "params: /x" is not 'key = value'
            params = "/x            | line 2: the value must end with the quote
            device-memory = 15      | line 2: Invalid value for option '--device-memory': "15" is not a size
            circuits = porep-2KiB,x | line 2: there is no circuit "x"
            insecure = maybe        | line 2: "maybe" is neither true nor false
            """)
    void aWrongLineIsNamed(String line, String message) throws IOException {
        Run run = Run.of("node", "--settings", write("miner = 1\n" + line));

        assertThat(run.err().lines()).singleElement().asString().contains("sealgrid.conf", message);
        assertThat(run.status()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEALGRID_PARAM           | x       | no variable "SEALGRID_PARAM"; did you mean SEALGRID_PARAMS?
            SEALGRID_JAVA_OPT        | x       | did you mean SEALGRID_JAVA_OPTS?
            SEALGRID_WITNESS_THREADS | 0       | the variable SEALGRID_WITNESS_THREADS: Invalid value
            SEALGRID_SETTINGS        | nowhere | cannot read the settings file nowhere: no such file
            """)
    void aWrongVariableIsNamed(String name, String value, String message) {
        Run run = Run.in(Map.of(name, value), "node");

        assertThat(run.err().lines()).singleElement().asString().contains(message);
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void theVariablesOfTheLauncherAndOfKubernetesPass() {
        Map<String, String> variables = Map.of(
                "SEALGRID_JAVA_OPTS", "-Xmx1g",
                "SEALGRID_SERVICE_HOST", "x",
                "SEALGRID_PORT", "x",
                "SEALGRID_NODE_PORT_47500_TCP_ADDR", "x");

        assertThat(Run.in(variables, "completion").status()).isZero();
    }

    @Test
    void noOtherProcessOfTheHostTakesTheNodesAddressesOrFolder() {
        Setting value = new Setting("x", "a file");
        Map<String, Setting> file = Settings.KEYS.stream().collect(Collectors.toMap(key -> key, _ -> value));
        Settings settings = new Settings(Map.of(), file, folder);

        assertThat(Commands.all()
                        .flatMap(command -> command.getCommandSpec().options().stream())
                        .filter(option -> option.longestName().matches("--(listen|http|state|insecure)"))
                        .filter(option -> settings.find(option).isPresent())
                        .map(option -> option.command().name()))
                .containsOnly("node", "doctor");
        assertThat(settings.find(Commands.root()
                        .parseArgs("jobs")
                        .subcommand()
                        .commandSpec()
                        .findOption("--miner")))
                .isEmpty();
    }

    @Test
    void theNodeFindsItsStateFolderInTheFileAndAGatewayOnlyInAFlag() throws IOException {
        Path file = write("state = kept\nhttp = 127.0.0.1:9470");

        assertThat(value(parse(Map.of(), file, "node"), "--state")).isEqualTo(folder.resolve("kept"));
        CommandSpec gateway = parse(Map.of("SEALGRID_STATE", "other"), file, "gateway");
        assertThat(value(gateway, "--state")).isNull();
        assertThat(value(gateway, "--http")).isNull();
    }

    @Test
    void everyKeyIsDocumented() throws IOException {
        String page = Files.readString(Path.of("../docs/configuration.md"));

        assertThat(Settings.KEYS)
                .allSatisfy(key -> assertThat(page).contains("| `%s` | `%s` |".formatted(key, Settings.variable(key))));
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("sealgrid.conf"), text);
    }

    private static @Nullable Object value(CommandSpec command, String option) {
        return command.findOption(option).getValue();
    }

    private CommandSpec parse(Map<String, String> environment, Path file, String... args) {
        return Sealgrid.withSettings(Commands.root().parseArgs(args), Settings.load(environment, file))
                .asCommandLineList()
                .getLast()
                .getCommandSpec();
    }
}
