package io.sealgrid.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a node does with the calls of other releases. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MixedReleasesTest {
    /** Field 99 of a call, with the value 1. */
    private static final byte[] NEW_FIELD = HexFormat.of().parseHex("980601");

    /** A call whose request has only field 99. */
    private static final byte[] NEW_REQUEST = HexFormat.of().parseHex("0000000422039a0600");

    private static final byte[] VERSION_3 = HexFormat.of().parseHex("00000003");

    @Test
    void itServesALaterReleaseAsFarAsItCanAndTellsAnEarlierVersionWhyNot() {
        try (Member node = Member.embeddedNode(new ClusterSettings(Optional.empty(), List.of()))) {
            CallService service = call -> CompletableFuture.completedFuture(new Reply.Moved(call.id()));
            service.installOn(node.ignite());
            byte[] known = new Call(UUID.randomUUID(), 7, new Request.Describe()).encode();

            assertThat(send(node, Bytes.concat(known, NEW_FIELD))).isEqualTo(new Reply.Moved(7));
            assertThat(send(node, NEW_REQUEST))
                    .isEqualTo(Reply.unavailable("cannot read the request: it is of a later release"));
            assertThat(send(node, VERSION_3))
                    .isEqualTo(new Reply.Refused(
                            Reply.Cause.FAULT, "the client speaks version 3 of sealgrid's messages, not version 4"));
        }
    }

    private static Reply send(Member node, byte[] call) {
        return Reply.decode(node.ignite().compute().execute(CallTask.class, call));
    }
}
