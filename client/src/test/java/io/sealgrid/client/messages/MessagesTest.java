package io.sealgrid.client.messages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnknownFieldSet;
import io.sealgrid.client.internal.wire.Grid;
import io.sealgrid.proofs.circuits.CircuitId;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final byte[] BYTES = {1, -2, 3};
    private static final UUID CLIENT = new UUID(1, -2);
    private static final UnknownFieldSet UNKNOWN = UnknownFieldSet.newBuilder()
            .addField(
                    999,
                    UnknownFieldSet.Field.newBuilder()
                            .addLengthDelimited(ByteString.copyFromUtf8("new"))
                            .build())
            .build();

    @Test
    void everyRequestComesBackAsItWasEvenWithUnknownFields() {
        List<Request> requests = List.of(
                new Request.Describe(),
                new Request.Prove("GPU-1", "porep-32GiB", "f01000/7", 9, true, -3, BYTES, "gateway@miner1"),
                new Request.Ask(CLIENT, BYTES),
                new Request.Bid("GPU-1", "snap-32GiB", 1L << 40),
                new Request.Load("window-32GiB"),
                new Request.Evict("window-64GiB"),
                new Request.Control(Request.Action.PAUSE, List.of("GPU-1", "GPU-2")),
                new Request.Lend("boot.7.9", List.of("GPU-1")),
                new Request.Rejoin(List.of("127.0.0.1:47500")));

        assertThat(requests).hasSameSizeAs(Request.class.getPermittedSubclasses());
        for (Request request : requests) {
            Call call = new Call(CLIENT, 5, request);
            assertThat(Call.decode(call.encode()))
                    .usingRecursiveComparison()
                    .withStrictTypeChecking()
                    .isEqualTo(call);
            assertThat(Call.decode(fromLaterRelease(call.encode(), Grid.Call.parser())))
                    .usingRecursiveComparison()
                    .isEqualTo(call);

            ByteArrayDataOutput out = ByteStreams.newDataOutput();
            Request.write(request, out);
            assertThat(Request.read(ByteStreams.newDataInput(out.toByteArray())))
                    .usingRecursiveComparison()
                    .isEqualTo(request);
        }
    }

    @Test
    void everyReplyComesBackAsItWasEvenWithUnknownFields() {
        List<Advert.Offer> offers = List.of(
                new Advert.Offer(new Advert.Key("porep-2KiB", "aa"), Advert.Place.DEVICE, 7),
                new Advert.Offer(new Advert.Key("porep-8MiB", "bb"), Advert.Place.DISK, 1L << 40));
        List<Advert.Device> devices = List.of(
                new Advert.Device(
                        "GPU-1",
                        "A card",
                        80L << 30,
                        3,
                        2,
                        offers,
                        DeviceState.SERVING,
                        "",
                        new Advert.Use(60L << 30, "f01000/1", "porep-2KiB", 1L << 37)),
                new Advert.Device("cpu", "Ünïcode", 1, 12, 0, List.of(), DeviceState.QUARANTINED, "too hot"));
        List<Reply.Span> spans =
                List.of(new Reply.Span("cpu", "witness", -5, 7), new Reply.Span("kernel", "ntt", 8, 9));
        List<Reply> replies = List.of(
                new Advert(devices, List.of(4L, 2L)),
                new Reply.Proved(BYTES, true, 1L << 40, spans),
                new Reply.Granted(true),
                new Reply.Done(),
                new Reply.Answer(BYTES),
                new Reply.Moved(1L << 40),
                new Reply.Refused(Reply.Cause.BAD_INPUT, "challenge 7: because", "challenge 7"));

        assertThat(replies).hasSameSizeAs(Reply.class.getPermittedSubclasses());
        for (Reply reply : replies) {
            assertThat(Reply.decode(reply.encode()))
                    .hasSameClassAs(reply)
                    .usingRecursiveComparison()
                    .isEqualTo(reply);
            assertThat(Reply.decode(fromLaterRelease(reply.encode(), Grid.Reply.parser())))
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

        for (Consumer<byte[]> decode : List.<Consumer<byte[]>>of(Call::decode, Reply::decode, NodeStatus::decode)) {
            assertThatThrownBy(() -> decode.accept(message))
                    .isInstanceOf(VersionException.class)
                    .hasMessageContaining("version 99");
        }
    }

    @Test
    void aStatusComesBackAsItWasEvenWithUnknownFields() {
        NodeStatus.Device device = new NodeStatus.Device(
                "GPU-1",
                "A card",
                "serving",
                "why",
                List.of("a", "b"),
                List.of("c"),
                new NodeStatus.Work(1, List.of(new NodeStatus.Running("job", 2, Duration.ofMillis(3))), 4, 5),
                new NodeStatus.Counts(6, 7, 8, 9),
                new NodeStatus.Use(0.1, 0.2, 0.3),
                new NodeStatus.Memory(10, 11, 12, 13));
        NodeStatus status = new NodeStatus(
                "ready", Duration.ofDays(99), 1L << 40, List.of(new NodeStatus.Pool("public", 8)), List.of(device));

        assertThat(NodeStatus.decode(status.encode())).isEqualTo(status);
        assertThat(NodeStatus.decode(fromLaterRelease(status.encode(), Grid.NodeStatus.parser())))
                .isEqualTo(status);
    }

    @Test
    void kindsAndValuesOfALaterReleaseAttractNoWork() {
        Grid.AdvertisedDevice.Builder lent = Grid.AdvertisedDevice.newBuilder()
                .setState("LENT")
                .addOffers(Grid.Offer.newBuilder().setCircuit("new-1TiB").setPlace("PEER"));
        Advert.Device device = ((Advert) decode(Grid.Reply.newBuilder()
                        .setAdvert(Grid.Advert.newBuilder().addDevices(lent))))
                .devices()
                .getFirst();

        assertThat(device.state()).isEqualTo(DeviceState.PAUSED);
        assertThat(device.placeOf(new Advert.Key("new-1TiB", ""))).hasValue(Advert.Place.DISK);
        assertThat(decode(Grid.Reply.newBuilder()
                        .setRefused(Grid.Refused.newBuilder().setCause("NEW").setReason("why"))))
                .isEqualTo(Reply.unavailable("why"));
        assertThat(decode(Grid.Reply.newBuilder().setUnknownFields(UNKNOWN)))
                .isEqualTo(Reply.unavailable("gave an answer of a later release"));
        for (Grid.Request.Builder request : List.of(
                Grid.Request.newBuilder().setUnknownFields(UNKNOWN),
                Grid.Request.newBuilder().setControl(Grid.Control.newBuilder().setAction("LEND")))) {
            assertThatThrownBy(() -> Call.decode(Wire.frame(
                            Grid.Call.newBuilder().setRequest(request).build())))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("later release");
        }
    }

    /** A bid as this version began it. While they decode, a farm upgrades host by host. */
    @Test
    void theVersionsFirstMessagesStillDecode() {
        assertThat(Call.decode(HexFormat.of()
                        .parseHex("00000004" + "090100000000000000" + "11feffffffffffffff" + "1805"
                                + "220a1a080a0161120162" + "1807")))
                .isEqualTo(new Call(CLIENT, 5, new Request.Bid("a", "b", 7)));
    }

    private static Reply decode(Grid.Reply.Builder reply) {
        return Reply.decode(Wire.frame(reply.build()));
    }

    /** With a new field in the message, and in each message within it. */
    private static byte[] fromLaterRelease(byte[] message, Parser<? extends Message> parser) {
        byte[] later = Wire.frame(extended(Wire.unframe(message, parser)));
        assertThat(later).hasSizeGreaterThan(message.length);
        return later;
    }

    private static Message extended(Message message) {
        Message.Builder later = message.toBuilder().setUnknownFields(UNKNOWN);
        message.getAllFields().forEach((field, value) -> {
            if (value instanceof Message inner) {
                later.setField(field, extended(inner));
            } else if (value instanceof List<?> items) {
                later.setField(
                        field,
                        items.stream()
                                .map(item -> item instanceof Message inner ? extended(inner) : item)
                                .toList());
            }
        });
        return later.build();
    }
}
