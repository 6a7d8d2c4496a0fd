package io.sealgrid.node.cli;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Hosts on a bridge, each in a network namespace of its own. This process, which must be in an empty one, is the switch. */
final class NamespaceNetwork implements AutoCloseable {
    static final String CLIENTS = "10.0.0.254";

    private final List<Process> holders = new ArrayList<>();

    NamespaceNetwork(int hosts) throws IOException, InterruptedException {
        checkState(
                run(List.of(), "ip -oneline address").isEmpty(),
                "this runs only in an empty network namespace, such as bin/soak makes");
        run(
                List.of(),
                "ip link set lo up; ip link add farm type bridge; ip link set farm up; ip addr add " + CLIENTS
                        + "/24 dev farm");
        Path own = Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
        for (int host = 0; host < hosts; host++) {
            // It lives as long as this process keeps its standard input open.
            Process holder = new ProcessBuilder("unshare", "--net", "cat").start();
            holders.add(holder);
            while (Files.readSymbolicLink(Path.of("/proc/" + holder.pid() + "/ns/net"))
                    .equals(own)) {
                Thread.sleep(10);
            }
            run(
                    List.of(),
                    "ip link add port%d type veth peer name eth0 netns %d; ip link set port%d master farm up"
                            .formatted(host, holder.pid(), host));
            run(enter(host), "ip link set lo up; ip link set eth0 up; ip addr add " + address(host) + "/24 dev eth0");
            run(
                    enter(host),
                    "nft 'add table ip farm; add chain ip farm cuts { type filter hook input priority 0; };"
                            + " add chain ip farm mute { type filter hook postrouting priority 0; }'");
        }
    }

    static String address(int host) {
        return "10.0.0." + (host + 1);
    }

    /** The start of a command that is to run on a host. */
    List<String> enter(int host) {
        return List.of(
                "nsenter", "--net", "--target", Long.toString(holders.get(host).pid()));
    }

    /** Drops all packets between a host and those addresses. */
    void cut(int host, List<String> others) throws IOException, InterruptedException {
        String set = "{ " + String.join(", ", others) + " }";
        run(
                enter(host),
                "nft 'add rule ip farm cuts ip saddr %s drop; add rule ip farm mute ip daddr %s drop'"
                        .formatted(set, set));
    }

    void mend() throws IOException, InterruptedException {
        for (int host = 0; host < holders.size(); host++) {
            run(enter(host), "nft flush table ip farm");
        }
    }

    @Override
    public void close() {
        holders.forEach(Process::destroy);
    }

    /** Returns the output of a shell script, which must succeed. */
    static String run(List<String> prefix, String script) throws IOException, InterruptedException {
        List<String> command =
                Stream.concat(prefix.stream(), Stream.of("sh", "-ec", script)).toList();
        Process shell = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        checkState(shell.waitFor() == 0, "%s: %s", script, output);
        return output;
    }
}
