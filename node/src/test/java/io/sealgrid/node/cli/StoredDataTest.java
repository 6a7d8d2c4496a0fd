package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Security;
import io.sealgrid.node.internal.settings.Settings;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Release 0.1.0 wrote these certificates and proofs, and took these settings. They are never written again: every later
 * release opens them. The certificates last until 2120, and their keys guard nothing.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoredDataTest {
    private static final Path STORED = Path.of("src/test/resources/io/sealgrid/node/stored-0.1.0");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prove        | at-once         | 8
            node         | circuits        | porep-32GiB,window-32GiB
            node         | cluster         | 127.0.0.1:47500,127.0.0.1:47501
            node         | config          | STORED/my ignite.xml
            node         | device-memory   | 15360MiB
            node         | device-timeout  | 120
            node         | devices         | 0,1
            node         | http            | 127.0.0.1:9470
            node         | insecure        | false
            params fetch | ipfs-gateway    | http://127.0.0.1:8080/ipfs/
            node         | keep-loaded     | window-32GiB
            node         | listen          | 127.0.0.1:47500
            prove        | miner           | 1234
            node         | params          | /var/lib/sealgrid/params
            prove        | priority        | high
            node         | srs-memory      | 128000MB
            node         | test-params     | true
            prove        | timeout         | 600
            node         | tls             | STORED/member
            node         | witness-threads | 3
            """)
    void aSettingMeansWhatItMeant(String command, String key, String value) {
        String flag = "--" + key + "=" + value.replace("STORED", STORED.toString());
        String[] words = command.replace("prove", "prove job").split(" ", -1);

        Object fromFile = valueOf(key, STORED.resolve("sealgrid.conf"), words);

        assertThat(fromFile).isEqualTo(valueOf(key, Path.of("/dev/null"), ObjectArrays.concat(words, flag)));
    }

    @Test
    void theOldCaIssuesAMemberThatJoinsAnOldOne() throws IOException {
        Path old = copy("member");
        Path fresh = folder.resolve("new");
        Run issued = Run.of("certs", "issue", "new", "--ca", copy("ca"), "--out", fresh);
        assertThat(issued.status()).as(issued.err()).isZero();
        HostAndPort address = TestFarm.freeAddress();
        ClusterSettings settings =
                new ClusterSettings(Optional.empty(), List.of(address), Security.tls(Credentials.read(old)));

        try (Membership _ = new Monitor(1).follow(Membership.node(settings, Optional.of(address)))) {
            assertThat(Run.of("status", "--cluster", address, "--tls", fresh).out())
                    .startsWith("node " + address);
        }
        assertUnchanged("ca");
        assertUnchanged("member");
    }

    @Test
    void theOldCaRevokesThoughItLacksCrlSign() throws IOException {
        Path old = copy("member");
        Path ca = copy("ca");

        assertThat(Run.of("certs", "revoke", old, "--ca", ca).status()).isZero();
        Files.copy(ca.resolve("ca.crl"), old.resolve("ca.crl"));

        assertThatThrownBy(() -> Credentials.read(old)).hasMessageContaining("was revoked at 2");
        assertUnchanged("ca");
    }

    @Test
    void aJobWithAnOldProofIsDone() throws IOException {
        ReferenceFiles.writeVerifyingKey("window-2KiB", folder);
        Path job = ReferenceFiles.writeJob("window-2KiB", folder);
        Path proofs = copy("proofs");
        String noFarm = "--cluster=" + TestFarm.freeAddress();

        Run run = Run.of("prove", job, "--out", proofs, "--params", folder, "--test-params", noFarm);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).isEqualTo("skipped " + proofs.resolve("window-2KiB.json.proof") + "\n");
        assertUnchanged("proofs");
    }

    private static Object valueOf(String key, Path settings, String... args) {
        return Sealgrid.withSettings(Commands.root().parseArgs(args), Settings.load(Map.of(), settings))
                .asCommandLineList()
                .getLast()
                .getCommandSpec()
                .findOption(key)
                .getValue();
    }

    private Path copy(String name) throws IOException {
        Path copy = Files.createDirectory(folder.resolve(name));
        for (String file : STORED.resolve(name).toFile().list()) {
            Files.copy(STORED.resolve(name).resolve(file), copy.resolve(file));
        }
        return copy;
    }

    private void assertUnchanged(String name) {
        assertThat(STORED.resolve(name).toFile().listFiles())
                .isNotEmpty()
                .allSatisfy(file ->
                        assertThat(folder.resolve(name).resolve(file.getName())).hasSameBinaryContentAs(file.toPath()));
    }
}
