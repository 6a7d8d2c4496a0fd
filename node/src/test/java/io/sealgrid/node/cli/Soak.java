package io.sealgrid.node.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs jobs from three clients on four node processes while {@link SoakChaos} strikes; see {@code bin/soak}. It fails if a
 * job is lost, wrong or stuck, if the farm does not become whole again, or if memory or threads grow.
 */
public final class Soak {
    private static final int NODES = 4;
    private static final int CLIENTS = 3;
    private static final int ROUNDS = 4;
    private static final int JOBS_A_MISHAP = 25;
    private static final Duration PARTITION_TIME = Duration.ofMillis(400);
    private static final List<Sector> SECTORS = Stream.of(
                    "sealed-2KiB", "sealed-2KiB-v1", "sealed-2KiB-synthetic", "sealed-2KiB-ni")
            .map(TestFarm::sector)
            .toList();
    private static final List<Priority> PRIORITIES = List.of(Priority.values());
    private static final Verifier VERIFIER =
            new Verifier(VerifyingKey.fromBytes(ReferenceFiles.verifyingKey("porep-2KiB")));

    /** Heap that survives a full collection, the whole process with its heap touched from the start, and threads. */
    private record Use(long heapMib, long residentMib, long threads) {
        /** Leaves the classes and the threads' names in {@code record}, to tell what grows. */
        static Use of(ProcessHandle process, Path record) throws IOException, InterruptedException {
            // The JVM stands still until all is read, so this one cannot be the reader of its own.
            String histogram = NamespaceNetwork.run(
                    List.of(),
                    "'%s/bin/jcmd' %d GC.class_histogram >'%s' && tail -n 1 '%3$s' && cat /proc/%2$d/task/*/comm | sort >>'%3$s'"
                            .formatted(System.getProperty("java.home"), process.pid(), record));
            long bytes = Long.parseLong(Pattern.compile("Total +\\d+ +(\\d+)")
                    .matcher(histogram)
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1));
            long residentKib = Long.parseLong(NamespaceNetwork.run(
                            List.of(), "awk '/^VmRSS/ { print $2 }' /proc/%d/status".formatted(process.pid()))
                    .strip());
            try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
                return new Use(bytes >> 20, residentKib >> 10, threads.count());
            }
        }

        /** Ignite's pools grow and shrink by a few threads, and each of its instances has more than thirty. */
        void assertFlatSince(Use early) {
            assertThat(heapMib).as("heap in MiB").isLessThanOrEqualTo(early.heapMib + 16);
            assertThat(residentMib).as("resident MiB").isLessThanOrEqualTo(early.residentMib + 96);
            assertThat(threads).as("threads").isLessThanOrEqualTo(early.threads + 24);
        }
    }

    private final Random random;
    private final List<ProofClient> clients = new ArrayList<>();
    private final AtomicInteger proved = new AtomicInteger();
    private final AtomicInteger retried = new AtomicInteger();
    private final AtomicInteger reused = new AtomicInteger();

    private Soak(long seed) {
        random = new Random(seed);
    }

    /** The arguments are a folder for the logs, the seed, and the number of jobs. */
    public static void main(String[] args) {
        try {
            new Soak(Long.parseLong(args[1])).run(Path.of(args[0]), Integer.parseInt(args[2]));
            System.exit(ExitCode.OK);
        } catch (Exception | AssertionError failure) {
            failure.printStackTrace(System.out);
            System.exit(ExitCode.FAILED);
        }
    }

    private void run(Path folder, int jobs) throws Exception {
        try (NamespaceFarm farm = new NamespaceFarm(folder, NODES, PARTITION_TIME)) {
            // The serial collector would leave dead objects in place, and count them as live fillers.
            farm.nodes
                    .getFirst()
                    .under(List.of("env", "JAVA_TOOL_OPTIONS=-Xms384m -XX:+AlwaysPreTouch -XX:MarkSweepDeadRatio=0"));
            farm.start();
            while (clients.size() < CLIENTS) {
                clients.add(farm.connect());
            }
            SoakChaos chaos = new SoakChaos(new Random(random.nextLong()), farm);
            rounds(jobs, farm, chaos, folder);
            System.out.printf(
                    "passed: %d jobs proved and verified; %d partitions retried, %d reused; %s%n",
                    proved.get(), retried.get(), reused.get(), chaos.summary());
        }
    }

    private void rounds(int jobs, NamespaceFarm farm, SoakChaos chaos, Path folder) throws Exception {
        ProcessHandle steadyNode = farm.nodes.getFirst().process().toHandle();
        List<Use> ofNode = new ArrayList<>();
        List<Use> ofClients = new ArrayList<>();
        for (int round = 1; round <= ROUNDS; round++) {
            for (int target = jobs * round / ROUNDS; proved.get() < target; ) {
                int share = Math.min(JOBS_A_MISHAP, target - proved.get());
                List<CompletableFuture<?>> pending = new ArrayList<>();
                chaos.strike(() -> pending.addAll(submit(share)));
                pending.forEach(CompletableFuture::join);
            }
            for (ProofClient client : clients) {
                farm.awaitWhole(client);
            }
            ofNode.add(Use.of(steadyNode, folder.resolve("use-of-node-" + round)));
            ofClients.add(Use.of(ProcessHandle.current(), folder.resolve("use-of-clients-" + round)));
            System.out.printf(
                    "round %d: %d jobs; node %s; clients %s%n",
                    round, proved.get(), ofNode.getLast(), ofClients.getLast());
        }
        assertThat(proved).hasValue(jobs);
        ofNode.getLast().assertFlatSince(ofNode.getFirst());
        ofClients.getLast().assertFlatSince(ofClients.getFirst());
    }

    /** One job in ten has 13 partitions, and about one in ten repeats the job before it. */
    private List<CompletableFuture<?>> submit(int jobs) {
        List<CompletableFuture<?>> pending = new ArrayList<>();
        Sector sector = SECTORS.getFirst();
        while (pending.size() < jobs) {
            if (random.nextInt(10) > 0) {
                Sector base = SECTORS.get(random.nextInt(10) == 0 ? 3 : random.nextInt(3));
                sector = TestFarm.padded(base, List.of(Fr.of(random.nextLong(Long.MAX_VALUE))));
            }
            Sector job = sector;
            SubmitOptions options =
                    SubmitOptions.defaults().withPriority(PRIORITIES.get(random.nextInt(PRIORITIES.size())));
            pending.add(clients.get(random.nextInt(CLIENTS))
                    .submit(job, options)
                    .orTimeout(NamespaceFarm.PATIENCE.toSeconds(), SECONDS)
                    .thenAccept(proof -> check(job, proof)));
        }
        return pending;
    }

    private void check(Sector sector, SectorProof proof) {
        byte[] bytes = proof.bytes();
        assertThat(bytes).hasSize(sector.partitions().size() * Proof.BYTES);
        for (int k = 0; k < sector.partitions().size(); k++) {
            Proof part = Proof.fromBytes(Arrays.copyOfRange(bytes, k * Proof.BYTES, (k + 1) * Proof.BYTES));
            assertThat(VERIFIER.verify(part, sector.statement().publicInputs(k)))
                    .isTrue();
            retried.addAndGet(proof.partitions().get(k).attempts() > 1 ? 1 : 0);
            reused.addAndGet(proof.partitions().get(k).reused() ? 1 : 0);
        }
        proved.incrementAndGet();
    }
}
