package io.sealgrid.node.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProcessIdTest {
    @Test
    void aNodeLendsOnlyToAProcessThatRunsOnItsHostNow() throws IOException {
        ProcessId own = ProcessId.of(ProcessHandle.current().pid()).orElseThrow();
        ProcessId ofAnotherHost = new ProcessId(UUID.randomUUID().toString(), own.pid(), own.startTicks());
        ProcessId earlier = new ProcessId(own.boot(), own.pid(), own.startTicks() + 1);

        try (StandingOrders orders = new StandingOrders(Optional.empty())) {
            assertThat(orders.lend(own.toString(), List.of()).join()).isEqualTo(new Reply.Done());
            for (Object other : List.of(ofAnotherHost, earlier, "../" + own, "")) {
                assertThat(orders.lend(other.toString(), List.of()).join())
                        .asString()
                        .contains("cannot see the command's process");
            }
        }
    }

    /** In a container without an init, nobody reaps the command of a lender that was killed. */
    @Test
    void aZombieHasEnded() throws IOException, InterruptedException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 60 & echo $!; exec sleep 60").start();
        try {
            long pid = Long.parseLong(parent.inputReader().readLine());
            ProcessId child = ProcessId.of(pid).orElseThrow();
            TestFarm.await(() -> parent.info().command().orElse("").endsWith("sleep"));

            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            while (child.runsHere()) {
                Thread.sleep(20);
            }

            assertThat(Files.readString(Path.of("/proc/" + pid + "/stat"))).contains(") Z ");
        } finally {
            parent.destroyForcibly();
        }
    }
}
