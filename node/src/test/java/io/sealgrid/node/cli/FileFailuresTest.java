package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.params.OfficialFiles;
import io.sealgrid.proofs.testing.LocalGateway;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links, permissions and other faults of files: each is named with its path, its cause and a remedy. */
class FileFailuresTest {
    private static final String PARAMS =
            OfficialFiles.of(TestFarm.CIRCUIT).params().name();

    /** Without its capabilities, root is bound by a file's mode like any owner. */
    private static final List<String> WITHOUT_PRIVILEGE = List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all");

    @TempDir
    Path root;

    private final LocalGateway server = new LocalGateway(_ -> LocalGateway.answer(404, new byte[0]));

    FileFailuresTest() throws IOException {}

    @BeforeEach
    void writeKey() throws IOException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", Files.createDirectory(params()));
    }

    @AfterEach
    void stopServer() throws IOException {
        server.close();
    }

    @Test
    void aParamsFileThatIsADeadLinkFailsEveryCheck() throws IOException {
        Path target = root.resolve("unmounted/file");
        Files.createSymbolicLink(params().resolve(PARAMS), target);
        String words = PARAMS + " for porep-2KiB: it is a link to " + target + ", which is missing; mount";

        assertFails(Run.of("params", "check", "--params", params(), "--test-params"), words);
        assertFails(Run.of("doctor", "--params", params(), "--test-params", "--devices=cpu"), words);
        assertFails(Run.of("node", "--params", params(), "--test-params"), words);
        assertThat(Run.of("params", "list", "--params", params()).out()).contains("a broken link");
    }

    @Test
    void aFolderThatIsADeadLinkALoopOrAFileIsNamedByEveryCommand() throws IOException {
        Path job = ReferenceFiles.writeJob("sealed-2KiB", root);
        Map<Path, String> causes = Map.of(
                Files.createSymbolicLink(root.resolve("dead"), root.resolve("nowhere")),
                "dead: it is a link to " + root.resolve("nowhere") + ", which is missing; ",
                Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop")),
                "loop: its links lead in a circle; ",
                job,
                " not a folder");
        String cluster = "--cluster=" + TestFarm.freeAddress();
        causes.forEach((folder, cause) -> {
            assertFails(Run.of("params", "check", "--params", folder), cause);
            assertFails(Run.of("params", "list", "--params", folder), cause);
            assertFails(Run.of(fetchInto(folder)), cause);
            assertFails(Run.of("params", "derive", "porep-2KiB", "--params", folder), cause);
            assertFails(Run.of("params", "generate", "--aggregation", "--params", folder, "--insecure-label=a"), cause);
            assertFails(Run.of("aggregate", root, "--params", folder), cause);
            assertFails(Run.of("selftest", "--params", folder), cause);
            assertFails(Run.of("node", "--params", folder), cause);
            assertFails(Run.of("prove", job, "--params", folder), cause);
            assertFails(Run.of("prove", job, "--params", params(), "--out", folder), cause);
            assertFails(Run.of("certs", "init", folder), cause);
            assertFails(Run.of("damocles", "--params", params(), "--test-params", cluster, "--state", folder), cause);
        });
        assertThat(server.requests()).isEmpty();
    }

    @Test
    void aFileThatIsAFolderOrHasTooLongANameIsNamed() {
        Path job = ReferenceFiles.writeJob("sealed-2KiB", root);
        Path tooLong = root.resolve("n".repeat(256));

        assertFails(Run.of("verify", job, root, "--params", params()), root + ": it is a folder; ");
        assertFails(Run.of("check", job, "--settings", root), root + ": it is a folder; ");
        assertFails(Run.of("check", tooLong), tooLong + ": the name is too long; ");
        assertFails(Run.of("check", job.resolve("below")), "below: " + job + " is a file, not a folder; ");
    }

    @Test
    void aClosedFolderIsNotCalledEmpty() throws Exception {
        assertFails(
                whileClosed(params(), "params", "check", "--params", params()),
                params() + ": permission is denied: it belongs to the user ");
    }

    @Test
    void aLinkIntoAClosedFolderNamesThatFolder() throws Exception {
        Path closed = Files.createDirectory(root.resolve("closed"));
        Files.createSymbolicLink(params().resolve(PARAMS), Files.createFile(closed.resolve(PARAMS)));

        assertFails(
                whileClosed(closed, "params", "check", "--params", params(), "--test-params"),
                "permission is denied: " + closed + " belongs to the user ");
    }

    @Test
    void aLockThatCannotBeTakenIsNamed() throws Exception {
        Path lock = Files.createFile(params().resolve("fetch.lock"));

        assertFails(whileClosed(lock, fetchInto(params())), lock + ": it is the lock of the user ");
    }

    private Path params() {
        return root.resolve("params");
    }

    private Object[] fetchInto(Path folder) {
        return new Object[] {"params", "fetch", "porep-2KiB", "--params", folder, "--ipfs-gateway", server.url()};
    }

    /** Runs the command in a process that may not read, write or enter the path. */
    private Run whileClosed(Path path, Object... arguments) throws IOException, InterruptedException {
        Files.setPosixFilePermissions(path, Set.of());
        try {
            List<String> command = new ArrayList<>(Files.isReadable(path) ? WITHOUT_PRIVILEGE : List.of());
            List<String> probe = new ArrayList<>(command);
            probe.addAll(List.of("test", "!", "-r", path.toString()));
            assumeTrue(
                    new ProcessBuilder("sh", "-c", String.join(" ", probe))
                                    .start()
                                    .waitFor()
                            == 0,
                    "this user reads every file, and setpriv cannot drop that right");
            command.addAll(NodeProcess.java(root, "-XX:TieredStopAtLevel=1", Main.class.getName()));
            Arrays.stream(arguments).map(Object::toString).forEach(command::add);
            ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
            builder.environment().put("XDG_CACHE_HOME", root.resolve("cache").toString());
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Run(process.waitFor(), "", output);
        } finally {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private static void assertFails(Run run, String words) {
        assertThat(run.out() + run.err()).contains(words).doesNotContain("Exception");
        assertThat(run.status()).isNotZero();
    }
}
