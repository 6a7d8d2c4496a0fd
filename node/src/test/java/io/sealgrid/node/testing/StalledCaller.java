package io.sealgrid.node.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.ProveRequest;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One connection to a gateway whose calls stop in mid-upload. It writes HTTP/2 itself, since gRPC's client cannot do that. */
public final class StalledCaller implements AutoCloseable {
    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int SETTINGS = 4;
    private static final int END_HEADERS = 4;
    private static final int SENT_BYTES = 8_000;

    private final Socket socket;
    private int stream = -1;

    public StalledCaller(HostAndPort gateway) throws IOException {
        socket = new Socket(gateway.getHost(), gateway.getPort());
        socket.getOutputStream().write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII));
        frame(SETTINGS, 0, 0, new byte[0]);
    }

    /** Starts a {@code Prove} of 51 MB, and sends only its first bytes. */
    public StalledCaller stall(ProofKind kind) throws IOException {
        stream += 2;
        ByteArrayOutputStream headers = new ByteArrayOutputStream();
        for (String header : List.of(
                ":method POST",
                ":scheme http",
                ":path /cuzk.v1.ProvingEngine/Prove",
                ":authority gateway",
                "content-type application/grpc",
                "te trailers")) {
            // HPACK's literal field without indexing: a zero, and the name and value after their lengths.
            headers.write(0);
            for (String text : Splitter.on(' ').split(header)) {
                headers.write(text.length());
                headers.writeBytes(text.getBytes(US_ASCII));
            }
        }
        frame(HEADERS, END_HEADERS, stream, headers.toByteArray());
        byte[] start = ProveRequest.newBuilder()
                .setSubmit(SubmitProofRequest.newBuilder().setProofKind(kind))
                .build()
                .toByteArray();
        frame(
                DATA,
                0,
                stream,
                ByteBuffer.allocate(SENT_BYTES)
                        .put((byte) 0)
                        .putInt(51_000_000)
                        .put(start)
                        .array());
        return this;
    }

    /** Reads until the gateway has ended so many calls, and returns their numbers, from 0. */
    public List<Integer> awaitEnds(int calls) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        List<Integer> ended = new ArrayList<>();
        while (ended.size() < calls) {
            int lengthAndType = in.readInt();
            in.readByte();
            int id = in.readInt();
            in.skipNBytes(lengthAndType >>> 8);
            if ((lengthAndType & 0xff) == HEADERS) {
                ended.add(id / 2);
            }
        }
        return ended;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void frame(int type, int flags, int id, byte[] payload) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(9 + payload.length)
                        .putInt(payload.length << 8 | type)
                        .put((byte) flags)
                        .putInt(id)
                        .put(payload)
                        .array());
    }
}
