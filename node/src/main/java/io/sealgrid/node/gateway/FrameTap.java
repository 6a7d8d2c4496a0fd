package io.sealgrid.node.gateway;

import io.grpc.Decompressor;
import io.grpc.DecompressorRegistry;
import io.grpc.Metadata;
import io.grpc.netty.shaded.io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Connection;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Exception;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Headers;
import io.grpc.netty.shaded.io.netty.handler.codec.http2.Http2Stream;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Takes the data of some methods' calls out of each HTTP/2 connection before gRPC sees it. gRPC would gather a whole message
 * in memory, so it could read only a few at a time, and a PoSt would wait behind them. It still does all else of a call,
 * and finds the call's {@link Arrival} by a header that is added here.
 */
final class FrameTap implements InternalProtocolNegotiator.ProtocolNegotiator {
    private static final Metadata.Key<String> TICKET =
            Metadata.Key.of("sealgrid-arrival", Metadata.ASCII_STRING_MARSHALLER);
    private static final AsciiString ENCODING = AsciiString.of("grpc-encoding");

    private final InternalProtocolNegotiator.ProtocolNegotiator plaintext =
            InternalProtocolNegotiators.serverPlaintext();
    private final Arrivals arrivals;
    private final Map<String, Predicate<ByteBuffer>> sealingByPath;
    private final Map<String, Arrival> unclaimed = new ConcurrentHashMap<>();
    private final AtomicLong tickets = new AtomicLong();

    /** The map has the path of each method that is tapped, and how to tell a request for sealing by its first bytes. */
    FrameTap(Arrivals arrivals, Map<String, Predicate<ByteBuffer>> sealingByPath) {
        this.arrivals = arrivals;
        this.sealingByPath = sealingByPath;
    }

    /** Empty if the call's stream has closed meanwhile. */
    Optional<Arrival> claim(Metadata headers) {
        return Optional.ofNullable(headers.get(TICKET)).map(unclaimed::remove);
    }

    @Override
    public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
        Connection tapped = new Connection(grpc);
        grpc.decoder().frameListener(tapped);
        grpc.connection().addListener(new Http2ConnectionAdapter() {
            @Override
            public void onStreamClosed(Http2Stream stream) {
                tapped.closed(stream.id());
            }
        });
        return plaintext.newHandler(grpc);
    }

    @Override
    public AsciiString scheme() {
        return plaintext.scheme();
    }

    @Override
    public void close() {
        plaintext.close();
    }

    private record Tapped(String ticket, Arrival arrival) {}

    /** Runs on the connection's own thread. */
    private final class Connection extends Http2FrameListenerDecorator {
        private final Http2Connection connection;
        private final Map<Integer, Tapped> streams = new HashMap<>();

        Connection(GrpcHttp2ConnectionHandler grpc) {
            super(grpc.decoder().frameListener());
            connection = grpc.connection();
        }

        @Override
        public void onHeadersRead(
                ChannelHandlerContext context,
                int stream,
                Http2Headers headers,
                int dependency,
                short weight,
                boolean exclusive,
                int padding,
                boolean last)
                throws Http2Exception {
            Predicate<ByteBuffer> isSealing = sealingByPath.get(String.valueOf(headers.path()));
            if (isSealing != null && !streams.containsKey(stream)) {
                Decompressor decompressor = DecompressorRegistry.getDefaultInstance()
                        .lookupDecompressor(String.valueOf(headers.get(ENCODING)));
                Tapped call = new Tapped(
                        Long.toString(tickets.incrementAndGet()),
                        arrivals.open(
                                new Arrival.Headers(decompressor, isSealing),
                                bytes -> widenWindow(context, stream, bytes)));
                streams.put(stream, call);
                unclaimed.put(call.ticket, call.arrival);
                headers.add(AsciiString.of(TICKET.name()), AsciiString.of(call.ticket));
                call.arrival.take(Unpooled.EMPTY_BUFFER, last);
            }
            super.onHeadersRead(context, stream, headers, dependency, weight, exclusive, padding, last);
        }

        @Override
        public int onDataRead(ChannelHandlerContext context, int stream, ByteBuf data, int padding, boolean last)
                throws Http2Exception {
            Tapped call = streams.get(stream);
            if (call == null) {
                return super.onDataRead(context, stream, data, padding, last);
            }
            int consumed = call.arrival.take(data.slice(), last);
            return consumed
                    + (last ? super.onDataRead(context, stream, Unpooled.EMPTY_BUFFER, padding, true) : padding);
        }

        void closed(int stream) {
            Tapped call = streams.remove(stream);
            if (call != null) {
                call.arrival.fail(new CancellationException());
                if (unclaimed.remove(call.ticket) != null) {
                    var _ = call.arrival.message().thenAccept(UnaryCall::discard);
                }
            }
        }

        private void widenWindow(ChannelHandlerContext context, int stream, int bytes) {
            try {
                context.executor().execute(() -> {
                    try {
                        if (connection.local().flowController().consumeBytes(connection.stream(stream), bytes)) {
                            context.flush();
                        }
                    } catch (Http2Exception failure) {
                        context.pipeline().fireExceptionCaught(failure);
                    }
                });
            } catch (RejectedExecutionException _) {
                // The gateway has stopped, and the connection with it.
            }
        }
    }
}
