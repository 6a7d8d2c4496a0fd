package io.sealgrid.client.messages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.circuits.CircuitId;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final byte[] BYTES = {1, -2, 3};
    private static final UUID CLIENT = new UUID(1, -2);

    @Test
    void everyRequestComesBackAsItWas() {
        List<Request> requests = List.of(
                new Request.Describe(),
                new Request.Prove("GPU-1", "porep-32GiB", "f01000/7", 9, true, -3, BYTES),
                new Request.Bid("GPU-1", "snap-32GiB", 1L << 40),
                new Request.Load("window-32GiB"),
                new Request.Evict("window-64GiB"),
                new Request.Control(Request.Action.PAUSE, List.of("GPU-1", "GPU-2")),
                new Request.Rejoin(List.of("127.0.0.1:47500")));

        assertThat(requests).hasSameSizeAs(Request.class.getPermittedSubclasses());
        for (Request request : requests) {
            Call call = new Call(CLIENT, 5, request);
            assertThat(Call.decode(call.encode()))
                    .usingRecursiveComparison()
                    .withStrictTypeChecking()
                    .isEqualTo(call);
        }
    }

    @Test
    void everyReplyComesBackAsItWas() {
        List<Advert.Offer> offers = List.of(
                new Advert.Offer(new Advert.Key("porep-2KiB", "aa"), Advert.Place.DEVICE, 7),
                new Advert.Offer(new Advert.Key("porep-8MiB", "bb"), Advert.Place.DISK, 1L << 40));
        List<Advert.Device> devices = List.of(
                new Advert.Device("GPU-1", "A card", 80L << 30, 3, 2, offers, DeviceState.SERVING, ""),
                new Advert.Device("cpu", "Ünïcode", 1, 12, 0, List.of(), DeviceState.QUARANTINED, "too hot"));
        List<Reply.Span> spans =
                List.of(new Reply.Span("cpu", "witness", -5, 7), new Reply.Span("kernel", "ntt", 8, 9));
        List<Reply> replies = List.of(
                new Advert(devices, List.of(4L, 2L)),
                new Reply.Proved(BYTES, true, 1L << 40, spans),
                new Reply.Granted(true),
                new Reply.Done(),
                new Reply.Moved(1L << 40),
                new Reply.Refused(Reply.Cause.BUSY, "because"));

        assertThat(replies).hasSameSizeAs(Reply.class.getPermittedSubclasses());
        for (Reply reply : replies) {
            assertThat(Reply.decode(reply.encode()))
                    .hasSameClassAs(reply)
                    .usingRecursiveComparison()
                    .isEqualTo(reply);
        }
    }

    @Test
    @SuppressWarnings("deprecation")
    void everyCircuitHasTheUrgencyOfItsKind() {
        for (CircuitId circuit : CircuitId.all()) {
            assertThat(Urgency.of(circuit.kind()))
                    .isEqualTo(Urgency.of(circuit.toString()))
                    .isEqualTo(
                            switch (circuit.kind()) {
                                case POREP, SNAP -> Urgency.ROUTINE;
                                case WINDOW -> Urgency.WINDOW;
                                case WINNING -> Urgency.WINNING;
                            });
        }
    }

    @Test
    void aVeryLongReasonIsCutRatherThanLost() {
        Reply refused = Reply.decode(new Reply.Refused(Reply.Cause.FAULT, "€".repeat(100_000)).encode());

        assertThat(((Reply.Refused) refused).reason()).startsWith("€€€").endsWith("...");
    }

    @Test
    void aMessageOfAnotherVersionIsNamedAsSuch() {
        byte[] message = new Reply.Done().encode();
        ByteBuffer.wrap(message).putInt(99);

        for (Consumer<byte[]> decode : List.<Consumer<byte[]>>of(Call::decode, Reply::decode)) {
            assertThatThrownBy(() -> decode.accept(message))
                    .isInstanceOf(VersionException.class)
                    .hasMessageContaining("version 99");
        }
    }
}
