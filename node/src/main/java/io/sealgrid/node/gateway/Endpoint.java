package io.sealgrid.node.gateway;

import com.google.common.net.HostAndPort;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where the gateway listens. */
public sealed interface Endpoint {
    record Tcp(InetSocketAddress address) implements Endpoint {
        @Override
        public String toString() {
            return HostAndPort.fromParts(address.getHostString(), address.getPort())
                    .toString();
        }
    }

    record Unix(Path path) implements Endpoint {
        /** The kernel's limit. */
        private static final int MAX_BYTES = 107;

        public Unix {
            if (path.toString().isEmpty() || path.toString().getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
                throw new InvalidInputException("the path of a unix socket needs 1 to %d bytes".formatted(MAX_BYTES));
            }
        }

        @Override
        public String toString() {
            return "unix:" + Quoting.printable(path.toString());
        }
    }

    /** A listening socket that the supervisor keeps open across restarts, as sd_listen_fds(3) describes. */
    record Inherited() implements Endpoint {
        static final int DESCRIPTOR = 3;

        @Override
        public String toString() {
            return "the inherited socket";
        }
    }

    /** Reads {@code HOST:PORT}, {@code unix:PATH}, or {@code unix://PATH} as Curio writes it. */
    static Endpoint parse(String text) {
        if (text.startsWith("unix:")) {
            return new Unix(Path.of(text.replaceFirst("^unix:(//)?", "")));
        }
        HostAndPort address;
        try {
            address = HostAndPort.fromString(text);
        } catch (IllegalArgumentException malformed) {
            address = null;
        }
        if (address == null || !address.hasPort() || address.getHost().isEmpty()) {
            throw new InvalidInputException(Quoting.quote(text) + " is neither HOST:PORT nor unix:PATH");
        }
        InetSocketAddress resolved = new InetSocketAddress(address.getHost(), address.getPort());
        if (resolved.isUnresolved()) {
            throw new InvalidInputException("the host of %s is not known".formatted(Quoting.quote(text)));
        }
        return new Tcp(resolved);
    }

    static Optional<Endpoint> inherited(Map<String, String> environment) {
        if (!Long.toString(ProcessHandle.current().pid()).equals(environment.get("LISTEN_PID"))) {
            return Optional.empty();
        }
        if (!"1".equals(environment.get("LISTEN_FDS"))) {
            throw new InvalidInputException(
                    "the gateway takes one socket from its supervisor, but LISTEN_FDS is not 1");
        }
        return Optional.of(new Inherited());
    }
}
