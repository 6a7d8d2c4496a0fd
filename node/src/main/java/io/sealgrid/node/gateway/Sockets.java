package io.sealgrid.node.gateway;

import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.ChannelOutboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.Epoll;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Netty's side of an {@link Endpoint}, and the threads that serve it. */
final class Sockets implements AutoCloseable {
    /** Connections take them in turn, so that of a PoSt seldom has to share one. */
    private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 16);

    private static final int FILE_TYPE_MASK = 0xf000;
    private static final int SOCKET_TYPE = 0xc000;

    private final EventLoopGroup threads;

    Sockets() throws IOException {
        if (!Epoll.isAvailable()) {
            throw new IOException(
                    "cannot load Netty's library, which needs a java.io.tmpdir that is writable and not mounted noexec",
                    Epoll.unavailabilityCause());
        }
        threads = new MultiThreadIoEventLoopGroup(
                THREADS, new DefaultThreadFactory("sealgrid-grpc", true), EpollIoHandler.newFactory());
    }

    NettyServerBuilder server(Endpoint endpoint) throws IOException {
        NettyServerBuilder server = switch (endpoint) {
            case Endpoint.Tcp(InetSocketAddress address) ->
                NettyServerBuilder.forAddress(address).channelType(EpollServerSocketChannel.class);
            case Endpoint.Unix(Path path) -> {
                removeIfStale(path);
                yield NettyServerBuilder.forAddress(new DomainSocketAddress(path.toFile()))
                        .channelType(EpollServerDomainSocketChannel.class);
            }
            case Endpoint.Inherited _ -> {
                boolean unix = InheritedSocket.prepare(Endpoint.Inherited.DESCRIPTOR);
                yield NettyServerBuilder.forPort(0).channelFactory(() -> inherited(unix));
            }
        };
        // gRPC sends pings of its own, and a unix socket does not know this option.
        return server.bossEventLoopGroup(threads)
                .workerEventLoopGroup(threads)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null);
    }

    @Override
    public void close() {
        var _ = threads.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    /** A process that is killed leaves its socket behind. Anything else at the path is not ours to remove. */
    private static void removeIfStale(Path path) throws IOException {
        if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        int mode = (Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        if ((mode & FILE_TYPE_MASK) != SOCKET_TYPE) {
            throw new InvalidInputException(path + " exists, and is not a socket");
        }
        try (SocketChannel _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
            throw new IOException("another process listens there");
        } catch (ConnectException stale) {
            Files.delete(path);
        }
    }

    private static ServerChannel inherited(boolean unix) {
        int descriptor = Endpoint.Inherited.DESCRIPTOR;
        ServerChannel channel =
                unix ? new EpollServerDomainSocketChannel(descriptor) : new EpollServerSocketChannel(descriptor);
        channel.pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
            // It is bound already.
            @Override
            public void bind(ChannelHandlerContext context, SocketAddress address, ChannelPromise promise) {
                var _ = promise.setSuccess();
                // Netty starts to accept by itself only on a channel that it has bound.
                context.read();
            }
        });
        return channel;
    }
}
