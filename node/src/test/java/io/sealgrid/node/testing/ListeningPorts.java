package io.sealgrid.node.testing;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** The TCP listeners and UDP sockets of a process, from Linux's {@code /proc}. */
public final class ListeningPorts {
    private static final String TCP_LISTEN = "0A";

    private ListeningPorts() {}

    /** Such as {@code tcp 127.0.0.1:47500}, sorted. */
    public static List<String> of(ProcessHandle process) {
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        try {
            Set<String> descriptors = descriptors(proc);
            List<String> ports = new ArrayList<>();
            for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
                Path file = proc.resolve("net", table);
                for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                    List<String> fields = Splitter.on(' ').omitEmptyStrings().splitToList(line);
                    boolean listens = table.startsWith("udp") || fields.get(3).equals(TCP_LISTEN);
                    if (listens && descriptors.contains("socket:[" + fields.get(9) + "]")) {
                        ports.add(table.substring(0, 3) + " " + address(fields.get(1)));
                    }
                }
            }
            return ports.stream().sorted().toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Set<String> descriptors(Path proc) throws IOException {
        Set<String> targets = new HashSet<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(proc.resolve("fd"))) {
            for (Path link : links) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException _) {
                    // Closed since the listing.
                }
            }
        }
        return targets;
    }

    /** The kernel prints an address as 32-bit words in its own byte order. */
    private static HostAndPort address(String hex) throws IOException {
        int colon = hex.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < colon; at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
        }
        return HostAndPort.fromParts(
                InetAddress.getByAddress(bytes.array()).getHostAddress(),
                HexFormat.fromHexDigits(hex, colon + 1, hex.length()));
    }
}
