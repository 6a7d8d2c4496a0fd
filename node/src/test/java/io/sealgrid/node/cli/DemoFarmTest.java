package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.HostAndPort;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.node.internal.demo.DemoFarm;
import io.sealgrid.node.internal.demo.DemoFeed;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.testing.Http;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DemoFarmTest {
    @TempDir
    Path state;

    /** With its Window PoSt alone, since a sector's parameters take over a minute to make. */
    @Test
    void provesRealJobsOnTwoNodesUntilItIsStopped() throws Exception {
        StringWriter out = new StringWriter();
        Context context = new Context(
                System.in,
                new PrintWriter(out),
                new PrintWriter(out),
                false,
                Map.of(),
                Devices::open,
                TestFarm::randomBlinding);
        List<DemoFeed> feeds = DemoFeed.around(TestFarm.sector("sealed-2KiB")).stream()
                .filter(feed -> feed.job().circuit().toString().equals("window-2KiB"))
                .toList();
        Path params = RealParameters.folder("window-2KiB");
        var keys = KeySources.files(new ParameterFolder(params, true), context, context.progressBar());
        HostAndPort console = TestFarm.freeAddress();
        FutureTask<Boolean> demo = new FutureTask<>(() -> {
            new DemoFarm(context, params, state, keys, feeds).run(console);
            return true;
        });
        Thread thread = Thread.ofPlatform().daemon().start(demo);
        try {
            TestFarm.await(() -> demo.isDone() || out.toString().contains("The console is at http://" + console));
            while (!Http.get(console, "/api/jobs?state=proved").body().contains("\"partitions_done\":3")) {
                Thread.sleep(300);
            }
            JsonNode devices = new ObjectMapper()
                    .readTree(Http.get(console, "/api/devices").body());

            assertThat(devices.findValuesAsText("id")).containsExactly("cpu", "cpu");
        } finally {
            thread.interrupt();
            assertThat(demo.get()).isTrue();
        }
    }

    @Test
    void anAddressThatCannotServeIsNamedBeforeParametersAreMade() throws IOException {
        Map<String, String> cache = Map.of("XDG_CACHE_HOME", state.toString());
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String listen = "--listen=127.0.0.1:" + taken.getLocalPort();

            assertThat(Run.in(cache, "demo", "--farm", listen).err()).contains("choose another --listen");
            assertThat(Run.in(cache, "demo", listen).err()).contains("--listen needs --farm");
            assertThat(state).isEmptyDirectory();
        }
    }
}
