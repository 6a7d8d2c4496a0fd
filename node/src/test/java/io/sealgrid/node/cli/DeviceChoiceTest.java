package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.internal.options.DeviceChoice;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A faked host whose driver lists its cards as {@code CUDA_VISIBLE_DEVICES} says. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeviceChoiceTest {
    private static final List<String> CARDS = List.of("GPU-a", "GPU-b", "GPU-c", "GPU-broken");

    private final Map<List<Fr>, String> landedOn = new ConcurrentHashMap<>();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @ValueSource(strings = {"0,1,2", "2,1,0", "2,0"})
    void workLandsOnTheDeviceThatIsNamed(String visible, @TempDir Path params) {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        Sector sector = TestFarm.sector("sealed-2KiB-ni");
        Device[] devices = open("GPU-a,GPU-c", visible).toArray(Device[]::new);

        try (Node node = Node.start(TestFarm.plan(
                        TestFarm::embedded,
                        (circuit, _) -> TestFarm.hollowKey(circuit),
                        TestFarm::randomBlinding,
                        devices));
                ProofClient client = TestFarm.attach(node.instanceName(), params)) {
            List<PartitionReport> reports = client.submit(sector).join().partitions();

            assertThat(landedOn.values()).containsOnly("GPU-a", "GPU-c");
            for (int k = 0; k < reports.size(); k++) {
                assertThat(landedOn)
                        .containsEntry(
                                sector.statement().publicInputs(k),
                                reports.get(k).device());
            }
        }
    }

    @Test
    void aNodeRunsWithoutACardThatIsGoneAndSaysSo() {
        assertThat(open("GPU-a,GPU-b,GPU-c", "0,2"))
                .extracting(device -> device.info().id())
                .containsExactly("GPU-a", "GPU-c");

        assertThat(err).hasToString("running without the card GPU-b: no such GPU\n");
    }

    @Test
    void aNodeRunsWithoutACardThatDoesNotOpenAndSaysSo() {
        assertThat(open("all", "0,3,1"))
                .extracting(device -> device.info().id())
                .containsExactly("GPU-a", "GPU-b");

        assertThat(err).hasToString("running without the card 1: fell off the bus\n");
    }

    @Test
    void aNodeRefusesAWrongNumberAndDoesNotRunWithoutAnyCard() {
        assertThatThrownBy(() -> open("0,7", "0,1")).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> open("all", "3")).isInstanceOf(DeviceException.class);
    }

    private List<Device> open(String selection, String visible) {
        List<String> listed = Splitter.on(',')
                .splitToStream(visible)
                .map(Integer::valueOf)
                .map(CARDS::get)
                .toList();
        Context context = new Context(
                InputStream.nullInputStream(),
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(err),
                false,
                Map.of("CUDA_VISIBLE_DEVICES", visible),
                names -> (names.equals("all") ? listed : Splitter.on(',').splitToList(names))
                        .stream().map(name -> card(name, listed)).toList(),
                TestFarm::randomBlinding);
        DeviceChoice choice = new DeviceChoice();
        choice.selection = selection;
        return choice.openSurvivors(context);
    }

    private Device card(String name, List<String> listed) {
        int ordinal = name.startsWith("GPU-") ? listed.indexOf(name) : Integer.parseInt(name);
        if (ordinal < 0 || ordinal >= listed.size()) {
            throw new InvalidInputException("no such GPU");
        }
        String id = listed.get(ordinal);
        if (id.equals("GPU-broken")) {
            throw new DeviceException("fell off the bus");
        }
        ForgingDevice device = new ForgingDevice(id, 3);
        device.onPartition(partition -> {
            landedOn.put(partition.assignment().inputs(), id);
            partition.prove();
        });
        return device;
    }
}
