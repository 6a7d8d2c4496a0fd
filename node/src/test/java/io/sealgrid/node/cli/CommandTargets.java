package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.node.internal.prove.ProofFile;
import io.sealgrid.node.internal.settings.Settings;
import io.sealgrid.node.internal.settings.SettingsFile;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.testing.FuzzTarget;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.ParseResult;

/** The files that the command itself parses. */
public final class CommandTargets {
    private CommandTargets() {}

    public record Proofs() implements FuzzTarget {
        @Override
        public List<byte[]> seeds() {
            String hex = ReferenceFiles.jobAnswers("sealed-2KiB").getFirst().proof();
            return List.of(
                    HexFormat.of().parseHex(hex),
                    ("0x" + hex + "\r\n").getBytes(UTF_8),
                    hex.getBytes(UTF_16),
                    (hex + "  jobs/c1.json\n").getBytes(UTF_8),
                    ("Proof 1s (2 KiB/s)\np: "
                                    + Base64.getEncoder()
                                            .encodeToString(HexFormat.of().parseHex(hex)))
                            .getBytes(UTF_8),
                    Base64.getMimeEncoder().encode(HexFormat.of().parseHex(hex)));
        }

        @Override
        public void read(byte[] input) {
            byte[] raw = ProofFile.parse(input, "proof");
            assertThat(Proof.fromBytes(raw).toBytes()).isEqualTo(raw);
        }
    }

    /** The file, and then each value by its option's own parser. No command is run. */
    public static final class SettingsFiles implements FuzzTarget {
        private static final String EXAMPLE = """
                # a comment
                params = "/a b" # another
                test-params = yes
                circuits = porep-2KiB, porep-32GiB
                devices = '0,1'
                device-memory = 1.5 GiB
                witness-threads = 4
                listen = 127.0.0.1:47500
                http = [::1]:9470
                cluster = 127.0.0.1, 127.0.0.1:47501
                tls = member
                miner = f01234
                priority = high
                timeout = 60
                """;

        private final List<ParseResult> commands =
                List.of(Commands.root().parseArgs("node"), Commands.root().parseArgs("prove", "job"));

        @Override
        public List<byte[]> seeds() {
            return List.of(EXAMPLE.getBytes(UTF_8), EXAMPLE.getBytes(UTF_16));
        }

        @Override
        public void read(byte[] input) {
            Settings settings = new Settings(Map.of(), SettingsFile.parse(input, "file"), Path.of("folder"));
            commands.forEach(flags -> Sealgrid.withSettings(flags, settings));
        }
    }
}
