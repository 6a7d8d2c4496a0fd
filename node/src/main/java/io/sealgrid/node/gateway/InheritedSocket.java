package io.sealgrid.node.gateway;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.sealgrid.proofs.InvalidInputException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** What Netty needs done to a descriptor that it has not opened itself, and has no calls for. */
final class InheritedSocket {
    private static final int SOL_SOCKET = 1;
    private static final int SO_ACCEPTCONN = 30;
    private static final int SO_DOMAIN = 39;
    private static final int AF_UNIX = 1;
    private static final int F_SETFL = 4;
    private static final int O_NONBLOCK = 0x800;

    private InheritedSocket() {}

    /** Makes it non-blocking, which systemd does not by default. Returns whether it is a unix socket. */
    static boolean prepare(int descriptor) {
        if (option(descriptor, SO_ACCEPTCONN) != 1) {
            throw new InvalidInputException(
                    "the inherited descriptor is not a listening socket: use ListenStream with Accept=no");
        }
        call("fcntl", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT), descriptor, F_SETFL, O_NONBLOCK);
        return option(descriptor, SO_DOMAIN) == AF_UNIX;
    }

    /** 0 if it is no socket. */
    private static int option(int descriptor, int name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_INT);
            call(
                    "getsockopt",
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, ADDRESS),
                    descriptor,
                    SOL_SOCKET,
                    name,
                    value,
                    arena.allocateFrom(JAVA_INT, Integer.BYTES));
            return value.get(JAVA_INT, 0);
        }
    }

    @SuppressWarnings("restricted")
    private static void call(String function, FunctionDescriptor type, Object... arguments) {
        Linker linker = Linker.nativeLinker();
        try {
            linker.downcallHandle(linker.defaultLookup().findOrThrow(function), type)
                    .invokeWithArguments(arguments);
        } catch (Throwable never) {
            throw new IllegalStateException(never);
        }
    }
}
