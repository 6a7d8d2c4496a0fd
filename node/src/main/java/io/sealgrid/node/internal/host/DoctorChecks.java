package io.sealgrid.node.internal.host;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import com.sun.management.OperatingSystemMXBean;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.node.doctor.DeviceChecks;
import io.sealgrid.node.doctor.Finding;
import io.sealgrid.node.doctor.HostChecks;
import io.sealgrid.node.doctor.NetworkChecks;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Runs the doctor's checks with a node's options. */
final class DoctorChecks {
    interface Findings {
        List<Finding> get() throws IOException;
    }

    /** {@code remedy} is for a failure that the check throws. */
    record Check(Findings body, String remedy) {
        /** A fault in one check, such as a library that does not load, must not hide the others. */
        List<Finding> findings() {
            try {
                return body.get();
            } catch (CancellationException stopped) {
                throw stopped;
            } catch (IOException | RuntimeException | LinkageError failure) {
                Throwable named =
                        failure.getMessage() == null && failure.getCause() != null ? failure.getCause() : failure;
                String message = named instanceof IOException io ? FileFailures.describe(io) : named.getMessage();
                return List.of(Finding.fail(String.valueOf(message), remedy));
            }
        }
    }

    /** A GPU's prover pins so many; for PoSt alone one fewer, which is too little to count. */
    private static final int WITNESSES_A_GPU = 3;

    private static final int WITNESSES_A_CPU = 2;

    private static final String FETCH =
            "run 'sealgrid params fetch CIRCUIT --params DIR', or point --params at the files";
    private static final String SEE_ABOVE = "mend the other failures first";

    private final Context context;
    private final NodeCommand node;
    private final HostChecks host = new HostChecks(Path.of("/"));

    /** Closed, but they still know their needs. If their check was skipped or failed, the CPU stands in. */
    private List<Device> devices = List.of(new CpuDevice());

    DoctorChecks(Context context, NodeCommand node) {
        this.context = context;
        this.node = node;
    }

    /** By name, in the order in which they must run. */
    Map<String, Check> checks() {
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        return ImmutableMap.<String, Check>builder()
                .put(
                        "cpu",
                        new Check(() -> List.of(host.cpu(Runtime.getRuntime().availableProcessors())), SEE_ABOVE))
                .put("temp", new Check(() -> List.of(host.temp(temp)), SEE_ABOVE))
                .put("devices", new Check(this::devices, DeviceChecks.NO_GPU_REMEDY))
                .put("memory", new Check(this::memory, SEE_ABOVE))
                .put("huge-pages", new Check(() -> List.of(host.hugePages()), SEE_ABOVE))
                .put("limits", new Check(host::limits, SEE_ABOVE))
                .put("cache", new Check(() -> List.of(host.cache(ParameterFolder.digestFolder())), SEE_ABOVE))
                .put("params", new Check(this::params, FETCH))
                .put("derived", new Check(this::derived, SEE_ABOVE))
                .put("tls", new Check(this::tls, "make this member's folder with 'sealgrid certs issue'"))
                .put("network", new Check(this::network, "mend that setting"))
                .buildOrThrow();
    }

    private List<Finding> devices() {
        String selection = node.prover.devices.selection;
        List<Finding> findings = new ArrayList<>();
        List<Device> open = node.prover.devices.survivors(
                context,
                why -> findings.add(
                        Finding.warn("a node would run without the card " + why, DeviceChecks.NO_GPU_REMEDY)));
        try {
            devices = open;
            if (!"cpu".equals(selection)
                    && open.stream().noneMatch(device -> device.info().gpu())) {
                return List.of(DeviceChecks.cpuInstead());
            }
            List<Finding> rooms = open.stream()
                    .map(device -> DeviceChecks.room(device, SrsBudget.residentSets(circuits()), node.prover.options()))
                    .toList();
            boolean starts = rooms.stream().anyMatch(room -> room.level() != Finding.Level.FAIL);
            rooms.forEach(room -> findings.add(
                    starts && room.level() == Finding.Level.FAIL
                            ? Finding.warn(room.text() + ", so a node would quarantine it", room.remedy())
                            : room));
            findings.addAll(host.narrowLinks());
            return findings;
        } finally {
            open.forEach(Device::close);
        }
    }

    private List<Finding> memory() {
        long keys = node.srs.budget(circuits()).leastFor(circuits());
        long witnesses = devices.stream()
                .mapToLong(device -> SrsBudget.witnessBytes(circuits(), List.of(device))
                        * (device.info().gpu() ? WITNESSES_A_GPU : WITNESSES_A_CPU))
                .sum();
        long total =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return List.of(host.memory(keys + witnesses, total));
    }

    private List<Finding> params() {
        ParameterFolder folder = node.params.folder(context);
        List<Finding> findings = new ArrayList<>();
        for (CircuitId circuit : circuits()) {
            findings.addAll(new Check(() -> List.of(quickCheck(folder, circuit)), FETCH).findings());
        }
        if (findings.isEmpty()) {
            findings.add(Finding.fail(node.params.dir(context) + " has no .params file under an official name", FETCH));
        }
        findings.add(aggregation(node.params.dir(context)));
        if (node.params.test) {
            findings.add(Finding.warn(
                    "test parameters are allowed, whose proofs the chain rejects", "drop --test-params for real work"));
        }
        return findings;
    }

    private List<Finding> derived() {
        return node.params.find(context).isEmpty()
                ? List.of()
                : circuits().stream()
                        .map(circuit -> DerivedKeyCheck.of(circuit, node.params.folder(context), node.derived.dir()))
                        .toList();
    }

    /** Never a failure, since a node does not read that file. */
    private static Finding aggregation(Path dir) {
        ParameterFolder unhashed = new ParameterFolder(dir, true);
        if (!Files.exists(unhashed.aggregationFile(), LinkOption.NOFOLLOW_LINKS)) {
            return Finding.ok("there is no .srs file, which only batches and non-interactive sectors need");
        }
        try {
            unhashed.checkAggregationFile(Progress.NONE);
            return Finding.ok("the .srs file for aggregation is whole; 'params check --aggregation' also hashes it");
        } catch (InvalidInputException fault) {
            return Finding.warn(String.valueOf(fault.getMessage()), "run 'sealgrid params fetch --aggregation'");
        }
    }

    private static Finding quickCheck(ParameterFolder folder, CircuitId circuit) {
        folder.requireProvingKey(circuit);
        return Finding.ok("the files of %s fit it; 'params check' also hashes them".formatted(circuit));
    }

    private List<Finding> tls() throws IOException {
        if (node.cluster.tls != null) {
            node.settings();
            return NetworkChecks.certificate(node.cluster.tls, Instant.now());
        }
        return List.of(
                node.insecure
                        ? Finding.warn(
                                "whoever reaches the node can run code as it", "use --tls in place of --insecure")
                        : Finding.ok("none, so the node stays on loopback"));
    }

    private List<Finding> network() {
        List<Finding> findings = new ArrayList<>();
        if (node.cluster.config != null) {
            new ClusterSettings(Optional.of(node.cluster.config), List.of()).check();
        }
        if (node.listen != null) {
            findings.add(NetworkChecks.address("--listen", node.listen, node.insecure || node.cluster.tls != null));
        }
        if (node.http != null) {
            findings.add(NetworkChecks.address("--http", node.http.value(), true));
        }
        // Without --listen, another configuration may name the node's address.
        if (node.listen != null || node.cluster.config == null) {
            String own =
                    Optional.ofNullable(node.listen).map(HostAndPort::getHost).orElse("127.0.0.1");
            findings.addAll(NetworkChecks.peers(node.cluster.peers, own));
        }
        return findings.isEmpty() ? List.of(Finding.ok("the node takes the first free port")) : findings;
    }

    /** Those that the node would serve, as far as that can be told. */
    private List<CircuitId> circuits() {
        if (!node.circuits.isEmpty() || node.params.find(context).isEmpty()) {
            return node.circuits.stream().distinct().toList();
        }
        return CircuitId.all().stream()
                .filter(new ParameterFolder(node.params.dir(context), node.params.test)::hasProvingKey)
                .toList();
    }
}
