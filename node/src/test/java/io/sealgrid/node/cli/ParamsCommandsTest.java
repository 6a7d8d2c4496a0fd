package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.node.internal.params.ParamsFetchCommand;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.OfficialFiles;
import io.sealgrid.proofs.testing.LocalGateway;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No official file is at hand, so a fetch that succeeds is left to {@code FetcherTest}. */
class ParamsCommandsTest {
    private static final OfficialFiles OFFICIAL = OfficialFiles.of(TestFarm.CIRCUIT);

    @TempDir
    Path folder;

    @Test
    void fetchAsksForTheCidAndRefusesATestKey() throws IOException {
        byte[] key = ReferenceFiles.verifyingKey("porep-2KiB");
        try (LocalGateway server = new LocalGateway(request -> LocalGateway.range(key, request.from()))) {
            Map<String, String> environment =
                    Map.of("SEALGRID_CIRCUITS", "porep-2KiB", "IPFS_GATEWAY", server.url() + "variable");

            Run run = Run.in(environment, "params", "fetch", "--params", folder, "--ipfs-gateway", server.url());
            Run.in(environment, "params", "fetch", "porep-8MiB", "--params", folder, "--ipfs-gateway", server.url());

            assertThat(run.err())
                    .contains(
                            "cannot fetch the .vk of porep-2KiB",
                            "not the official " + OFFICIAL.vk().digest());
            assertThat(run.status()).isEqualTo(1);
            assertThat(folder).isEmptyDirectory();
            assertThat(server.requests().stream().map(LocalGateway.Request::path))
                    .containsExactly(
                            "/ipfs/" + OFFICIAL.vk().cid(),
                            "/ipfs/"
                                    + OfficialFiles.of(CircuitId.parse("porep-8MiB"))
                                            .vk()
                                            .cid());
            assertThat(Run.of("params", "fetch", "--params", folder, "--ipfs-gateway", server.url())
                            .err())
                    .contains("name the circuits");
        }
    }

    @Test
    void theGatewaysAreLotussUnlessTheUserNamesOthers() {
        assertThat(gatewaysIn(Map.of()))
                .isEqualTo("[https://filecoin-proofs.chainsafe.dev/ipfs/, https://vault.ezpdpz.net/ipfs/]");
        assertThat(gatewaysIn(Map.of("IPFS_GATEWAY", "http://127.0.0.1:8080/ipfs/")))
                .isEqualTo("[http://127.0.0.1:8080/ipfs/]");
    }

    @Test
    void severalGatewaysOfTheUsersAreTriedInOrder() throws IOException {
        try (LocalGateway server = new LocalGateway(_ -> LocalGateway.answer(404, new byte[0]))) {
            Map<String, String> setting = Map.of("SEALGRID_IPFS_GATEWAY", "%1$sa,b, %1$sc".formatted(server.url()));

            assertThat(Run.in(setting, "params", "fetch", "2KiB", "--params", folder)
                            .status())
                    .isEqualTo(1);

            assertThat(server.requests().stream().map(LocalGateway.Request::path))
                    .containsExactly(
                            "/ipfs/a,b/" + OFFICIAL.vk().cid(),
                            "/ipfs/c/" + OFFICIAL.vk().cid());
        }
    }

    @Test
    void circuitsAreNamedAsInLotusOrCuzk() {
        assertThat(checked(Map.of(), "32GiB")).isEqualTo("porep-32GiB window-32GiB winning-32GiB snap-32GiB");
        assertThat(checked(Map.of(), "porep-32g,wpost-64g", "porep-32GiB")).isEqualTo("porep-32GiB window-64GiB");
        Map<String, String> setting = Map.of("SEALGRID_CIRCUITS", "2k, seal-8M");
        assertThat(checked(setting)).isEqualTo("porep-2KiB window-2KiB winning-2KiB snap-2KiB porep-8MiB");
        assertThat(checked(setting, "snap-64g")).isEqualTo("snap-64GiB");

        assertThat(List.of(
                        Run.of("params", "check", "porep-16g", "--params", folder),
                        Run.of("node", "--circuits=32GiB,porep-16g", "--params", folder),
                        Run.in(Map.of("SEALGRID_KEEP_LOADED", "porep-16g"), "node", "--params", folder),
                        Run.of("selftest", "--circuits=32GiB,porep-16g", "--params", folder),
                        Run.of("params", "derive", "porep-16g", "--params", folder),
                        Run.of("circuit", "porep-16g")))
                .allSatisfy(run -> {
                    assertThat(run.err()).contains("there is no circuit \"porep-16g\"; the circuits are porep-2KiB");
                    assertThat(run.status()).isEqualTo(2);
                });
    }

    @Test
    void checkJudgesEachCircuitThatTheFolderHas() throws IOException {
        assertThat(Run.of("params", "check", "--params", folder).status()).isEqualTo(2);
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        Files.write(ReferenceFiles.writeVerifyingKey("porep-8MiB", folder), new byte[9]);

        Run run = Run.of("params", "check", "--params", folder, "--test-params");

        assertThat(run.out()).matches("ok porep-2KiB \\(.vk only\\)\nFAIL porep-8MiB: .*not a whole verifying key\n");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void checkWantsBothFilesOfANamedCircuitAndTheirDigests() {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);

        assertThat(Run.of("params", "check", "porep-2KiB", "--params", folder, "--test-params")
                        .out())
                .contains(".params for porep-2KiB: it is missing");
        assertThat(Run.of("params", "check", "porep-2KiB", "--params", folder, "--vk-only")
                        .out())
                .contains("not the official");
        assertThat(Run.of("params", "check", "porep-2KiB", "--params", StandInParameters.folder(), "--test-params"))
                .isEqualTo(new Run(0, "ok porep-2KiB\n", ""));
    }

    @Test
    void listShowsWhatIsThereAndWhatIsOnItsWay() throws IOException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        Files.write(folder.resolve(OFFICIAL.params().name() + ".part"), new byte[2048]);

        JsonNode files = new ObjectMapper()
                .readTree(Run.of("params", "list", "--params", folder, "--json").out());

        assertThat(files).hasSize(2 * CircuitId.all().size() + 1);
        assertThat(files.valueStream().filter(file -> file.required("present").asBoolean()))
                .singleElement()
                .asString()
                .contains(
                        OFFICIAL.vk().name(), OFFICIAL.vk().cid(), OFFICIAL.vk().digest(), "\"bytes\":4708");
        assertThat(Run.of("params", "list", "--params", folder).out())
                .containsPattern("porep-2KiB +2.0 KiB so far +v28");
        assertThat(Run.of("params", "list").out()).containsPattern("porep-32GiB +- +v28");
    }

    /** The circuits that a check of the empty folder fails. */
    private String checked(Map<String, String> environment, String... names) {
        Object[] command = Stream.concat(Stream.of("params", "check", "--params", folder), Stream.of(names))
                .toArray();
        return Run.in(environment, command)
                .out()
                .replaceAll("FAIL (\\S+): .*\n", "$1 ")
                .strip();
    }

    private static String gatewaysIn(Map<String, String> environment) {
        Context system = Context.system();
        return new ParamsFetchCommand(new Context(
                        system.in(),
                        system.out(),
                        system.err(),
                        false,
                        environment,
                        system.devices(),
                        system.blinding()))
                .gateways()
                .toString();
    }
}
