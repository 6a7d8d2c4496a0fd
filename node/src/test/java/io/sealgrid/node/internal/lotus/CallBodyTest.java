package io.sealgrid.node.internal.lotus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallBodyTest {
    private final byte[] content = new byte[300_000];
    private final UUID id = UUID.randomUUID();

    @TempDir
    Path state;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 131_072, 200_000, 299_999})
    void aDiskThatFillsAtAnyByteLosesNothingAndGetsTheCallLater(int room) throws IOException {
        new Random(room).nextBytes(content);
        CallFolder folder = new CallFolder(state, "worker");
        CallBody.PartFile filling = () -> new FilterOutputStream(Files.newOutputStream(folder.part(id))) {
            private int left = room;

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                out.write(bytes, from, Math.min(length, left));
                left -= length;
                if (left < 0) {
                    throw new IOException("No space left on device");
                }
            }
        };

        try (CallBody body = CallBody.receive(new ByteArrayInputStream(content), folder, id, filling)) {
            assertThat(body.isOnlyInMemory()).isTrue();
            assertThat(body.bytes().read()).isEqualTo(content);
            assertThat(state).isEmptyDirectory();

            body.saveIfPossible();

            assertThat(body.isOnlyInMemory()).isFalse();
            assertThat(folder.request(id)).hasBinaryContent(content);
        }
    }

    @Test
    void anUploadThatBreaksLeavesNothing() throws IOException {
        CallFolder folder = new CallFolder(state, "worker");
        InputStream broken = new SequenceInputStream(new ByteArrayInputStream(content), new BrokenInputStream());

        assertThatThrownBy(() -> CallBody.receive(broken, folder, id)).isInstanceOf(IOException.class);
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void aCallOverTheLimitIsBadInput() throws IOException {
        CallFolder folder = new CallFolder(state, "worker");
        RequestHead head = RequestHead.read(MinerJob.text("{\"id\":1,\"method\":\"Filecoin.SealCommit2\""));
        try (RandomAccessFile sparse = new RandomAccessFile(folder.request(id).toFile(), "rw");
                CallBody body = new CallBody(folder, id)) {
            CallPayload payload = new CallPayload(JobCall.of(head, id).orElseThrow(), head, body);
            sparse.setLength(CallPayload.MAX_BYTES);
            assertThat(payload.readingBytes()).isPositive();

            sparse.setLength(CallPayload.MAX_BYTES + 1);

            assertThatThrownBy(payload::readingBytes)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("limit of 1 GiB");
        }
    }

    @Test
    void aFailureOfTheDiskIsNotBadInput() throws IOException {
        CallFolder folder = new CallFolder(state, "worker");
        RequestHead head = RequestHead.read(MinerJob.text("{\"id\":1,\"method\":\"Filecoin.SealCommit2\""));
        // It opens, and fails at the first read.
        Files.createDirectory(folder.request(id));
        try (CallBody body = new CallBody(folder, id)) {
            CallPayload payload = new CallPayload(JobCall.of(head, id).orElseThrow(), head, body);

            assertThatThrownBy(payload::read).isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void idsDifferWhereLotusShowsThemAndAreKnownOnlyToTheirWorker() throws IOException {
        List<UUID> ids =
                Stream.generate(new CallFolder(state, "worker")::newId).limit(4).toList();

        assertThat(ids).extracting(call -> call.toString().substring(0, 8)).doesNotHaveDuplicates();
        assertThat(ids)
                .allMatch(new CallFolder(state, "worker")::hasIssued)
                .noneMatch(new CallFolder(state, "another")::hasIssued);
    }

    @Test
    void aHeadIsFoundInAnyOrderOfKeys() throws IOException {
        RequestHead head = RequestHead.read(MinerJob.text("""
                {"params":[{"ProofType":8,"ID":{"Number":3,"Miner":7}},{"/":"b"},["AA=="]],
                 "method":"Filecoin.ProveReplicaUpdate2","id":"x"}"""));

        assertThat(head.id().asText()).isEqualTo("x");
        assertThat(JobCall.of(head, id)).contains(new JobCall(Task.UPDATE2, 7, 3, id));
        assertThat(head.circuit().orElseThrow()).hasToString("snap-32GiB");
    }

    @Test
    void aResultOfTheFirstFormatOpens() throws IOException {
        String params = "[{\"Sector\":{\"Miner\":7,\"Number\":3},\"ID\":\"%s\"},\"AQI=\",null]".formatted(id);
        Files.writeString(
                state.resolve(id + ".result"), "{\"method\":\"ReturnSealCommit2\",\"params\":" + params + "}");

        CallResult result = new CallFolder(state, "worker").readResult(id).orElseThrow();

        assertThat(result)
                .hasToString(CallResult.proof(new JobCall(Task.COMMIT2, 7, 3, id), new byte[] {1, 2})
                        .toString());
    }
}
