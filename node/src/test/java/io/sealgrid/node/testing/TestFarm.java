package io.sealgrid.node.testing;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.event.Level;

/** Real nodes in this JVM, on ports of their own, that serve {@code porep-2KiB} with the test {@code .vk}. */
public final class TestFarm implements AutoCloseable {
    public static final CircuitId CIRCUIT = CircuitId.parse("porep-2KiB");

    private static final AtomicLong VARIANTS = new AtomicLong();

    private final List<HostAndPort> addresses = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    public static Sector sector(String job) {
        return SectorReader.read(new ByteArrayInputStream(ReferenceFiles.job(job)));
    }

    /** The same statement with content of its own, which only a device that solves no witness can prove. */
    public static Sector unique(Sector sector) {
        return padded(sector, List.of(Fr.of(VARIANTS.incrementAndGet())));
    }

    public static Sector padded(Sector sector, List<Fr> padding) {
        return new Sector(
                sector.statement(),
                sector.partitions().stream()
                        .map(partition -> new Assignment(
                                partition.inputs(),
                                Stream.concat(partition.advice().stream(), padding.stream())
                                        .toList()))
                        .toList());
    }

    /** The real circuit and verifying key, with an SRS whose pages are never touched and so cost nothing. */
    public static ProvingKey hollowKey(CircuitId circuit) {
        SrsLayout layout = SrsLayout.of(circuit.compile());
        VerifyingKey vk = VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(circuit.toString()));
        return new ProvingKey(circuit.compile(), new Srs(vk, layout, MemoryBlock.allocate(layout.bytes())));
    }

    public static NodePlan plan(
            Supplier<Membership> membership, NodePlan.KeySource keys, Supplier<Blinding> blinding, Device... devices) {
        return new NodePlan(
                membership,
                () -> List.of(devices),
                List.of(CIRCUIT),
                keys,
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                Optional.empty(),
                false,
                blinding,
                Level.DEBUG);
    }

    public static NodePlan plan(
            Supplier<Membership> membership,
            List<CircuitId> circuits,
            NodePlan.KeySource keys,
            SrsBudget budget,
            ProverOptions options,
            Device... devices) {
        return new NodePlan(
                membership,
                () -> List.of(devices),
                circuits,
                keys,
                budget,
                options,
                Optional.empty(),
                false,
                TestFarm::randomBlinding,
                Level.DEBUG);
    }

    public static Membership embedded() {
        return Membership.fixed(() -> Member.embeddedNode(new ClusterSettings(Optional.empty(), List.of())));
    }

    /** Polls, for as long as the test's own timeout allows. */
    public static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(20);
        }
    }

    public static Blinding randomBlinding() {
        return Blinding.random(new SecureRandom());
    }

    public static HostAndPort freeAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return HostAndPort.fromParts("127.0.0.1", socket.getLocalPort());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Node addNode(Device... devices) {
        return addNode((circuit, _) -> hollowKey(circuit), devices);
    }

    public Node addNode(NodePlan.KeySource keys, Device... devices) {
        return addNode(membership -> plan(membership, keys, TestFarm::randomBlinding, devices));
    }

    public Node addNode(Function<Supplier<Membership>, NodePlan> plan) {
        HostAndPort address = freeAddress();
        ClusterSettings settings = new ClusterSettings(
                Optional.empty(), addresses.stream().limit(1).toList());
        Node node = Node.start(plan.apply(() -> Membership.node(settings, Optional.of(address))));
        addresses.add(address);
        nodes.add(node);
        return node;
    }

    /** That of the first node. */
    public String address() {
        return addresses.getFirst().toString();
    }

    public ProofClient connect(Path params) {
        return ProofClient.builder(params).testParams(true).cluster(address()).connect();
    }

    /** A client without the cost of joining. */
    public ProofClient attach(Path params) {
        return attach(nodes.getFirst().instanceName(), params);
    }

    public static ProofClient attach(String instanceName, Path params) {
        return ProofClient.builder(params)
                .testParams(true)
                .attachTo(instanceName)
                .connect();
    }

    @Override
    public void close() {
        nodes.reversed().forEach(Node::close);
    }
}
