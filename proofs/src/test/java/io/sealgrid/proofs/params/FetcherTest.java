package io.sealgrid.proofs.params;

import static io.sealgrid.proofs.testing.LocalGateway.answer;
import static io.sealgrid.proofs.testing.LocalGateway.range;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.proofs.params.Fetcher.Outcome;
import io.sealgrid.proofs.testing.LocalGateway;
import io.sealgrid.proofs.testing.LocalGateway.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FetcherTest {
    private static final byte[] FILE = random(1);
    private static final byte[] WRONG = random(2);
    private static final byte[] NOTHING = {};
    private static final OfficialFiles.Entry ENTRY = new OfficialFiles.Entry("key.params", "QmKey", Digests.of(FILE));

    @TempDir
    Path folder;

    @TempDir
    Path cache;

    private final List<LocalGateway> servers = new ArrayList<>();
    private final List<String> stages = new CopyOnWriteArrayList<>();
    private final CountDownLatch testOver = new CountDownLatch(1);
    private Duration silence = Duration.ofMinutes(5);
    private Download.Bounds bounds = new Download.Bounds(FILE.length - 100, FILE.length + 100);

    @AfterEach
    void stopServers() throws IOException {
        testOver.countDown();
        for (LocalGateway server : servers) {
            server.close();
        }
    }

    @Test
    void aFileIsFetchedOnceAndHashedOnce() throws Exception {
        LocalGateway server = serve(request -> range(FILE, request.from()));

        assertThat(fetch(server)).isEqualTo(Outcome.FETCHED);
        stages.clear();
        assertThat(fetch(server)).isEqualTo(Outcome.PRESENT);

        assertOnlyTheFile();
        assertThat(server.requests()).containsExactly(new Request("/ipfs/QmKey", 0, 0));
        assertThat(stages).isEmpty();
    }

    @Test
    void cutConnectionsAreResumedAndTheNameAppearsOnlyAtTheEnd() throws Exception {
        List<Boolean> named = new CopyOnWriteArrayList<>();
        LocalGateway server = serve(request -> {
            named.add(Files.exists(file()));
            return cut(range(FILE, request.from()), 50_000);
        });

        fetch(server);

        assertOnlyTheFile();
        assertThat(server.requests().stream().map(Request::from))
                .hasSizeGreaterThan(Download.MAX_FRUITLESS_TRIES)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(named).containsOnly(false);
    }

    @Test
    void aServerThatIgnoresRangesStillGivesTheFile() throws Exception {
        fetch(serve(request ->
                cut(answer(200, FILE), List.of(300_000, 1000, 400_000, 999_999).get(request.number()))));

        assertOnlyTheFile();
    }

    @Test
    void soDoesOneThatStartsEarlyOrStatesNoLength() throws Exception {
        byte[] withoutLength = Bytes.concat("HTTP/1.0 200 OK\r\n\r\n".getBytes(US_ASCII), FILE);

        fetch(serve(request -> request.number() == 0 ? cut(withoutLength, 9000) : range(FILE, request.from() - 77)));

        assertOnlyTheFile();
    }

    @Test
    void wrongBytesAreDeletedAndNeverGetTheName() throws IOException {
        LocalGateway server = serve(request -> range(WRONG, request.from()));

        assertThatIOException()
                .isThrownBy(() -> fetch(server))
                .withMessageContainingAll(server.url(), Digests.of(WRONG), ENTRY.digest(), "another gateway");
        assertThat(folder).isEmptyDirectory();
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void aWrongFileStaysUntilTheRightOneIsWhole() throws Exception {
        Files.write(file(), WRONG);

        assertThatIOException().isThrownBy(() -> fetch(serve(_ -> answer(404, NOTHING))));
        assertThat(file()).hasBinaryContent(WRONG);
        assertThat(fetch(serve(request -> range(FILE, request.from())))).isEqualTo(Outcome.REPLACED);
        assertOnlyTheFile();
    }

    @Test
    void aGatewayThatDiesLeavesAPartForTheNextRun() throws Exception {
        LocalGateway dying =
                serve(request -> request.number() == 0 ? cut(range(FILE, 0), 70_000) : answer(503, NOTHING));
        LocalGateway sound = serve(request -> range(FILE, request.from()));

        assertThatIOException().isThrownBy(() -> fetch(dying)).withMessageContaining("HTTP status 503");
        assertThat(dying.requests()).hasSize(1 + Download.MAX_FRUITLESS_TRIES);
        assertThat(file()).doesNotExist();
        long kept = Files.size(part());
        fetch(sound);

        assertOnlyTheFile();
        assertThat(sound.requests()).containsExactly(new Request("/ipfs/QmKey", (int) kept, 0));
    }

    @Test
    void theNextSourceFollowsARefusalExhaustedTriesOrAWrongDigest() throws Exception {
        LocalGateway refusing = serve(_ -> answer(403, NOTHING));
        LocalGateway wrong = serve(request -> range(WRONG, request.from()));
        LocalGateway dying =
                serve(request -> request.number() == 0 ? cut(range(FILE, 0), 70_000) : answer(503, NOTHING));
        LocalGateway sound = serve(request -> range(FILE, request.from()));
        LocalGateway spare = serve(request -> range(FILE, request.from()));
        Fetcher fetcher = fetcher(refusing, wrong, dying, sound, spare);

        fetcher.fetch(ENTRY, "the key", () -> bounds);
        assertOnlyTheFile();
        Files.delete(file());
        fetcher.fetch(ENTRY, "the key again", () -> bounds);

        assertThat(servers.stream().map(server -> server.requests().size()))
                .containsExactly(1, 1, 1 + Download.MAX_FRUITLESS_TRIES, 2, 0);
        assertThat(sound.requests().getFirst().from()).isPositive();
    }

    @Test
    void theWrongHalfOfOneSourceDoesNotCondemnTheNext() throws Exception {
        fetch(
                serve(request -> request.number() == 0 ? cut(range(WRONG, 0), 70_000) : answer(404, NOTHING)),
                serve(request -> range(FILE, request.from())));

        assertOnlyTheFile();
    }

    @Test
    void ifNoneServesEachIsNamedInWords() throws IOException {
        LocalGateway refusing = serve(_ -> answer(410, NOTHING));
        LocalGateway silent = serve(_ -> NOTHING);

        assertThatIOException()
                .isThrownBy(() -> fetch(refusing, silent))
                .withMessageContainingAll(refusing.url(), "HTTP status 410", silent.url(), "another gateway")
                .withMessageNotContaining("Exception");
    }

    @Test
    void aDownloadThroughALinkGrowsAtItsTarget(@TempDir Path disk) throws Exception {
        Path target = disk.resolve("large");
        Files.createSymbolicLink(file(), folder.relativize(target));
        Files.write(part(), cut(FILE, 1234));
        List<Boolean> grewThere = new CopyOnWriteArrayList<>();
        LocalGateway server = serve(request -> {
            grewThere.add(Files.exists(disk.resolve("large.part")) && !Files.exists(part()));
            return range(FILE, request.from());
        });

        assertThat(fetch(server)).isEqualTo(Outcome.FETCHED);

        assertOnlyTheFile();
        assertThat(file()).isSymbolicLink();
        assertThat(disk.toFile().list()).containsExactly("large");
        assertThat(grewThere).containsExactly(true);
        assertThat(server.requests().getFirst().from()).isEqualTo(1234);
    }

    @Test
    void aLinksTargetIsReplacedOnlyIfItHasTheOfficialName(@TempDir Path disk) throws Exception {
        LocalGateway server = serve(request -> range(FILE, request.from()));
        Path other = Files.write(disk.resolve("other"), WRONG);
        Files.createSymbolicLink(file(), other);
        assertThatIOException().isThrownBy(() -> fetch(server)).withMessageContaining("it is a link to " + other);
        assertThat(other).hasBinaryContent(WRONG);

        Files.delete(file());
        Files.createSymbolicLink(file(), Files.move(other, disk.resolve(ENTRY.name())));
        assertThat(fetch(server)).isEqualTo(Outcome.REPLACED);
        assertThat(disk.resolve(ENTRY.name())).hasBinaryContent(FILE);
    }

    @Test
    void aLinkToADiskThatIsNotMountedIsLeftAlone() throws IOException {
        Files.createSymbolicLink(file(), cache.resolve("unmounted/key.params"));

        assertThatIOException()
                .isThrownBy(() -> fetch(serve(request -> range(FILE, request.from()))))
                .withMessageContainingAll(file().toString(), "unmounted/key.params, which is missing; mount");
        assertThat(file()).isSymbolicLink();
    }

    @Test
    void aHalfFileThatLotusLeftIsResumed() throws Exception {
        Files.write(file(), cut(FILE, 1234));
        LocalGateway server = serve(request -> range(FILE, request.from()));

        fetch(server);

        assertOnlyTheFile();
        assertThat(server.requests().stream().map(Request::from)).containsExactly(1234);
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 600_000, 700_000})
    void aBadPartOfAnEarlierRunIsFetchedAnew(int length) throws Exception {
        Files.write(part(), Arrays.copyOf(WRONG, length));

        fetch(serve(request -> range(FILE, request.from())));

        assertOnlyTheFile();
    }

    @Test
    void aPartThatIsWholeOnlyGetsItsName() throws Exception {
        Files.write(part(), FILE);
        LocalGateway server = serve(request -> range(FILE, request.from()));

        fetch(server);

        assertOnlyTheFile();
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void anAnswerThatCannotBeTheFileIsRefusedAtOnceAndSparesThePart() throws IOException {
        Files.write(part(), cut(FILE, 1000));
        Map<String, byte[]> answers = Map.of(
                "HTTP status 404", answer(404, NOTHING),
                "HTTP status 416", answer(416, NOTHING),
                "it offers 12 bytes", answer(200, "<html>Log in".getBytes(US_ASCII)),
                "it offers 1200000 bytes", answer(200, Bytes.concat(FILE, FILE)),
                "asked for bytes from 1000", range(FILE, 1001),
                "no HTTP address", answer(302, NOTHING, "Location: " + part().toUri()));
        for (Map.Entry<String, byte[]> answer : answers.entrySet()) {
            LocalGateway server = serve(_ -> answer.getValue());

            assertThatIOException().isThrownBy(() -> fetch(server)).withMessageContaining(answer.getKey());
            assertThat(server.requests()).hasSize(1);
            assertThat(part()).hasBinaryContent(cut(FILE, 1000));
        }
    }

    @Test
    void aBodyWithoutEndDoesNotFillTheDisk() throws IOException {
        LocalGateway server = serve(_ -> Bytes.concat("HTTP/1.0 200 OK\r\n\r\n".getBytes(US_ASCII), FILE, FILE));

        assertThatIOException().isThrownBy(() -> fetch(server)).withMessageContaining("sends more than");
        assertThat(Files.size(part())).isLessThanOrEqualTo(bounds.most());
    }

    @Test
    void aFileThatTheDiskCannotHoldIsNotBegun() throws IOException {
        bounds = new Download.Bounds(1, Long.MAX_VALUE);
        LocalGateway server = serve(_ -> answer(206, FILE, "Content-Range: bytes 0-1/" + (1L << 59)));

        assertThatIOException()
                .isThrownBy(() -> fetch(server, server))
                .withMessageContaining(part() + ": ")
                .withMessageContaining("the disk has only");
        assertThat(server.requests()).as("no other source is asked").hasSize(1);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void redirectsKeepTheRangeAndHaveAnEnd() throws Exception {
        Files.write(part(), cut(FILE, 5));
        LocalGateway mirror = serve(request -> range(FILE, request.from()));

        assertThatIOException()
                .isThrownBy(() -> fetch(serve(_ -> answer(302, NOTHING, "Location: again"))))
                .withMessageContaining("redirects more than 10 times");
        fetch(serve(_ -> answer(301, NOTHING, "Location: " + mirror.url() + "elsewhere")));

        assertOnlyTheFile();
        assertThat(mirror.requests()).containsExactly(new Request("/ipfs/elsewhere", 5, 0));
    }

    @Test
    void aSilentConnectionIsGivenUpForANewOne() throws Exception {
        silence = Duration.ofMillis(500);

        fetch(serve(request -> request.number() == 0 ? never() : range(FILE, request.from())));

        assertOnlyTheFile();
    }

    @Test
    void anInterruptEndsAWaitAndFreesTheLock() throws IOException {
        Thread caller = Thread.currentThread();
        LocalGateway server = serve(_ -> {
            caller.interrupt();
            return never();
        });

        assertThatThrownBy(() -> fetch(server)).isInstanceOf(InterruptedException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void twoFetchesAtOnceDownloadOnce() throws Exception {
        LocalGateway server = serve(request -> range(FILE, request.from()));
        FutureTask<Outcome> other = new FutureTask<>(() -> fetch(server));
        Thread.ofPlatform().start(other);

        assertThat(List.of(fetch(server), other.get())).containsExactlyInAnyOrder(Outcome.FETCHED, Outcome.PRESENT);
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void anotherProcessesLockIsWaitedFor() throws Exception {
        // Takes the lock as go-paramfetch does, and then deletes it.
        Path holder = Files.writeString(cache.resolve("Holder.java"), """
                void main(String[] args) throws Exception {
                    try (var file = new FileOutputStream(args[0]); var _ = file.getChannel().lock()) {
                        IO.println();
                        IO.readln();
                        Files.delete(Path.of(args[0]));
                    }
                }""");
        Process other = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        holder.toString(),
                        folder.resolve("fetch.lock").toString())
                .start();
        try {
            assertThat(other.getInputStream().read()).isEqualTo('\n');
            LocalGateway server = serve(request -> range(FILE, request.from()));
            FutureTask<Outcome> fetching = new FutureTask<>(() -> fetch(server));
            Thread.ofPlatform().start(fetching);
            while (!stages.contains("waiting for another fetch")) {
                Thread.sleep(10);
            }
            Files.write(file(), FILE);
            other.getOutputStream().close();

            assertThat(fetching.get()).isEqualTo(Outcome.PRESENT);
            assertThat(server.requests()).isEmpty();
        } finally {
            other.destroy();
        }
    }

    private Outcome fetch(LocalGateway... gateways) throws IOException, InterruptedException {
        return fetcher(gateways).fetch(ENTRY, "the key", () -> bounds);
    }

    private Fetcher fetcher(LocalGateway... gateways) {
        return new Fetcher(
                folder,
                Arrays.stream(gateways)
                        .map(server -> new Gateway(server.url(), Map.of()))
                        .toList(),
                (stage, _, _) -> stages.add(stage),
                new Digests(cache),
                new Download.Patience(silence, Duration.ofMillis(1)));
    }

    private LocalGateway serve(Function<Request, byte[]> answers) throws IOException {
        servers.add(new LocalGateway(answers));
        return servers.getLast();
    }

    private byte[] never() {
        Uninterruptibles.awaitUninterruptibly(testOver);
        return NOTHING;
    }

    private void assertOnlyTheFile() throws IOException {
        assertThat(Arrays.mismatch(Files.readAllBytes(file()), FILE)).isEqualTo(-1);
        assertThat(folder.toFile().list()).containsExactly(ENTRY.name());
    }

    private Path file() {
        return folder.resolve(ENTRY.name());
    }

    private Path part() {
        return folder.resolve(ENTRY.name() + ".part");
    }

    private static byte[] cut(byte[] bytes, int length) {
        return Arrays.copyOf(bytes, Math.min(length, bytes.length));
    }

    private static byte[] random(int seed) {
        byte[] bytes = new byte[600_000];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }
}
