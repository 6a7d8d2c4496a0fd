package io.sealgrid.client.messages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final byte[] BYTES = {1, -2, 3};
    private static final Request REQUEST = new Request("GPU-1", "porep-32GiB", BYTES);

    @Test
    void everyMessageComesBackAsItWas() {
        List<Advert.Key> keys = List.of(new Advert.Key("porep-2KiB", "aa"), new Advert.Key("porep-8MiB", "bb"));
        Advert advert = new Advert(List.of(
                new Advert.Device("GPU-1", "A card", 80L << 30, 3, keys),
                new Advert.Device("cpu", "Ünïcode", 1, 12, List.of())));
        Reply proved = new Reply.Proved(
                BYTES,
                1L << 40,
                List.of(new Reply.Span("cpu", "witness", -5, 7), new Reply.Span("kernel", "ntt", 8, 9)));

        assertThat(Advert.decode(advert.encode())).isEqualTo(advert);
        assertThat(Request.decode(REQUEST.encode())).usingRecursiveComparison().isEqualTo(REQUEST);
        assertThat(Reply.decode(proved.encode())).usingRecursiveComparison().isEqualTo(proved);
        for (Reply.Cause cause : Reply.Cause.values()) {
            Reply refused = new Reply.Refused(cause, "because");
            assertThat(Reply.decode(refused.encode())).isEqualTo(refused);
        }
    }

    @Test
    void aVeryLongReasonIsCutRatherThanLost() {
        Reply refused = Reply.decode(new Reply.Refused(Reply.Cause.FAULT, "€".repeat(100_000)).encode());

        assertThat(((Reply.Refused) refused).reason()).startsWith("€€€").endsWith("...");
    }

    @Test
    void aMessageOfAnotherVersionIsNamedAsSuch() {
        byte[] message = REQUEST.encode();
        ByteBuffer.wrap(message).putInt(99);

        for (Consumer<byte[]> decode : List.<Consumer<byte[]>>of(Advert::decode, Request::decode, Reply::decode)) {
            assertThatThrownBy(() -> decode.accept(message))
                    .isInstanceOf(VersionException.class)
                    .hasMessageContaining("version 99");
        }
    }
}
