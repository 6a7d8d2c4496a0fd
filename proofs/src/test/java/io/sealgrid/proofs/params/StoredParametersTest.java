package io.sealgrid.proofs.params;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.testing.LocalGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Release 0.1.0 wrote these files, for a tiny circuit. They are never written again: every later release opens them. */
@Timeout(120)
class StoredParametersTest {
    private static final Path STORED = Path.of("src/test/resources/io/sealgrid/proofs/params/stored-0.1.0");
    private static final Circuit CIRCUIT = SmallKeys.bitsOfInputs(1, 4);
    private static final String DIGEST = "0723abd9f3ca7c0be55c1b9c989aefc5";

    private final List<String> stages = new ArrayList<>();

    @TempDir
    Path folder;

    @TempDir
    Path records;

    @Test
    void aKeyLoadsWholeAndItsDigestRecordSparesTheHashing() throws IOException {
        Path params = copy("key.params");
        Path vk = copy("key.vk");
        // A record is named for its file's path, and holds its inode and times, none of which a checkout keeps.
        Map<String, Object> now = Files.readAttributes(params, "unix:ino,lastModifiedTime,ctime");
        String text = Files.readString(STORED.resolve("digest-record"))
                .replaceFirst("inode .*", "inode " + now.get("ino"))
                .replaceFirst("mtime .*", "mtime " + now.get("lastModifiedTime"))
                .replaceFirst("ctime .*", "ctime " + now.get("ctime"));
        String name = Hashing.sha256()
                .hashString(params.toRealPath().toString(), UTF_8)
                .toString();
        Path record = Files.writeString(records.resolve(name), text);
        KeyFiles files = SmallKeys.files(folder, DIGEST, Digests.of(Files.readAllBytes(vk)), false);

        try (ProvingKey written = SmallKeys.arbitraryKey(CIRCUIT, 1);
                ProvingKey loaded = files.load(
                        () -> CIRCUIT,
                        new HostMemory(folder),
                        new Digests(records),
                        Placement.FIRST_TOUCH,
                        (stage, _, _) -> stages.add(stage))) {
            assertThat(loaded.srs().vk()).isEqualTo(written.srs().vk());
            assertThat(loaded.srs().memory().mismatch(written.srs().memory())).isEqualTo(-1);
        }

        assertThat(stages).containsOnly("loading small");
        assertThat(record).hasContent(text);
        assertThat(params).hasSameBinaryContentAs(STORED.resolve("key.params"));
        assertThat(vk).hasSameBinaryContentAs(STORED.resolve("key.vk"));
    }

    @Test
    void aDownloadGoesOnFromTheEndOfItsPart() throws IOException, InterruptedException {
        byte[] whole = Files.readAllBytes(STORED.resolve("key.params"));
        int partBytes = (int) Files.size(copy("key.params.part"));

        try (LocalGateway server = new LocalGateway(request -> LocalGateway.range(whole, request.from()))) {
            new Fetcher(
                            folder,
                            List.of(new Gateway(server.url(), Map.of())),
                            Progress.NONE,
                            new Digests(records),
                            Download.Patience.DEFAULT)
                    .fetch(
                            new OfficialFiles.Entry("key.params", "QmKey", DIGEST),
                            "the key",
                            () -> new Download.Bounds(whole.length, whole.length));

            assertThat(server.requests()).extracting(LocalGateway.Request::from).containsExactly(partBytes);
        }
        assertThat(folder.resolve("key.params")).hasBinaryContent(whole);
    }

    private Path copy(String name) throws IOException {
        return Files.copy(STORED.resolve(name), folder.resolve(name));
    }
}
