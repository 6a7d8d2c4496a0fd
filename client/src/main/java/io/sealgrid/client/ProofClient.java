package io.sealgrid.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.internal.jobs.JobDesk;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Request;
import io.sealgrid.client.routing.Router;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Security;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a farm. It splits sectors into partitions, has the farm's devices prove them, verifies each against
 * public inputs that it derives itself, and joins them in order. It is thread-safe; one is enough for an application.
 *
 * {@snippet :
 * try (ProofClient client = ProofClient.builder(params).cluster("127.0.0.1:47500").connect()) {
 *     byte[] proof = client.submit(SectorReader.read(c1File)).join().bytes();
 * }
 * }
 */
@Api
public final class ProofClient implements AutoCloseable {
    private final ParameterFolder folder;
    private final Membership membership;
    private final Router router;
    private final ChainProofs chainProofs;
    private final JobDesk desk;
    private final int maxPending;
    private final Map<CircuitId, Submission.Key> keys = new ConcurrentHashMap<>();
    private final Map<Long, Submission> unfinished = new ConcurrentHashMap<>();
    private long submissions;
    private boolean closed;

    private ProofClient(Builder settings, Membership membership) {
        this.folder = new ParameterFolder(settings.params, settings.testParams);
        this.membership = membership;
        this.router = new Router(membership, settings.outageTimeout);
        this.chainProofs = new ChainProofs(new Aggregator(settings.params, settings.testParams));
        this.maxPending = settings.maxPending;
        this.desk = new JobDesk(this, membership);
    }

    /**
     * Starts to describe a connection.
     *
     * @param params the folder with the {@code .vk} file of each circuit in use, and the {@code .srs} file if non-interactive sectors are aggregated, under their official names
     * @return a builder for a farm on this host with the official parameters
     */
    public static Builder builder(Path params) {
        return new Builder(params);
    }

    /**
     * Proves a job with the {@linkplain SubmitOptions#defaults default options}.
     *
     * @param job of any kind, as {@link io.sealgrid.proofs.input.JobReader} reads it
     * @return the same as {@link #submit(ProofJob, SubmitOptions)}
     */
    public CompletableFuture<SectorProof> submit(ProofJob job) {
        return submit(job, SubmitOptions.defaults());
    }

    /**
     * Starts to prove a job, and returns at once. Jobs of one priority get devices in the order of submission.
     *
     * @param job of any kind, as {@link io.sealgrid.proofs.input.JobReader} reads it
     * @param options what else is asked for this sector
     * @return the verified proof. It fails with an {@link InvalidInputException} if the sector or the {@code .vk} file
     *     is at fault, with a {@link FarmFullException} if too much is pending, and else with a {@link FarmException}. Cancelling it drops every partition that has not yet
     *     reached a device.
     * @throws IllegalStateException if this client is closed
     */
    public synchronized CompletableFuture<SectorProof> submit(ProofJob job, SubmitOptions options) {
        checkState(!closed, "the client is closed");
        int pending = unfinished.values().stream()
                .mapToInt(other -> other.pendingFor(job.circuit(), options.priority))
                .sum();
        if (pending > 0 && pending + job.partitions().size() > maxPending) {
            return CompletableFuture.failedFuture(new FarmFullException(pending, maxPending));
        }
        long number = submissions++;
        CircuitId circuit = job.circuit();
        Submission submission = new Submission(number, job, options, router, chainProofs, desk.board());
        unfinished.put(number, submission);
        var _ = submission.result().whenComplete((_, _) -> unfinished.remove(number));
        submission.start(() -> key(circuit));
        return submission.result();
    }

    /** {@return the devices of all nodes that answer, as they were half a second ago at most} */
    public List<FarmDevice> devices() {
        return router.roster().pairs().stream().map(FarmDevice::new).toList();
    }

    /**
     * Tells whether a job would find a device, as things were half a second ago at most.
     *
     * @param circuit one whose {@code .vk} file this client has
     * @return whether some device takes work of that circuit, under that key
     * @throws InvalidInputException if the {@code .vk} file is at fault
     */
    public boolean serves(CircuitId circuit) {
        return !router.roster().serving(key(circuit).advertised()).isEmpty();
    }

    /**
     * Brings a circuit's SRS into the host memory of each node that serves it, ahead of its work. Nodes make room by
     * evicting idle ones.
     *
     * @param circuit one whose {@code .vk} file this client has
     * @return the bytes that were loaded, on all nodes together; 0 if all had it. It fails with a {@link FarmException}
     *     if no node serves the circuit, or any has no room or cannot read it; the others have then loaded it.
     * @throws InvalidInputException if the {@code .vk} file is at fault
     */
    public CompletableFuture<Long> loadSrs(CircuitId circuit) {
        return moveSrs(circuit, new Request.Load(circuit.toString()));
    }

    /**
     * Frees a circuit's SRS on each node that serves it. Later work loads it again.
     *
     * @param circuit one whose {@code .vk} file this client has
     * @return the bytes of host memory that were freed, on all nodes together. It fails with a {@link FarmException} if
     *     no node serves the circuit, or any is using it or always keeps it; the others have then freed it.
     * @throws InvalidInputException if the {@code .vk} file is at fault
     */
    public CompletableFuture<Long> evictSrs(CircuitId circuit) {
        return moveSrs(circuit, new Request.Evict(circuit.toString()));
    }

    /** Cancels the sectors that are not finished, and leaves the farm. Closing again does nothing. */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        unfinished.values().forEach(submission -> submission.result().cancel(false));
        chainProofs.close();
        desk.close();
        router.close();
        membership.close();
    }

    private CompletableFuture<Long> moveSrs(CircuitId circuit, Request request) {
        return router.moveSrs(key(circuit).advertised(), request).exceptionally(thrown -> {
            throw FarmException.of(Completions.unwrap(thrown));
        });
    }

    private Submission.Key key(CircuitId circuit) {
        return keys.computeIfAbsent(circuit, _ -> {
            VerifyingKey key = folder.verifyingKey(circuit);
            return new Submission.Key(Advert.Key.of(circuit.toString(), key), new Verifier(key));
        });
    }

    /** Describes a connection. Not thread-safe. */
    public static final class Builder {
        private final Path params;
        private boolean testParams;
        private int maxPending = 640;
        private Duration outageTimeout = Duration.ofMinutes(10);
        private List<HostAndPort> cluster = List.of();
        private @Nullable Path config;
        private @Nullable Path tls;
        private @Nullable String instanceName;

        private Builder(Path params) {
            this.params = requireNonNull(params);
        }

        /**
         * Says where the farm is. One node will do, and several let the client outlive it. The default is in the configuration: this host.
         *
         * @param addresses the {@code HOST:PORT} of some of its nodes; the port is 47500 if left out
         * @return this builder
         * @throws InvalidInputException if one of them is not an address
         */
        public Builder cluster(String... addresses) {
            cluster = Arrays.stream(addresses).map(ClusterSettings::address).toList();
            return this;
        }

        /**
         * Joins with mutual TLS, as every farm beyond one host should demand.
         *
         * @param folder this client's {@code tls.crt}, {@code tls.key} and {@code ca.crt}, as {@code sealgrid certs
         *     issue} writes them
         * @return this builder
         */
        public Builder tls(Path folder) {
            tls = requireNonNull(folder);
            return this;
        }

        /**
         * Allows keys other than the official ones. The chain rejects proofs made with them.
         *
         * @param allow whether to accept a {@code .vk} without the official digest
         * @return this builder
         */
        public Builder testParams(boolean allow) {
            testParams = allow;
            return this;
        }

        /**
         * Bounds the client's queue. Only sectors of the same or a higher priority count against a new one, and a
         * sector that finds none is always accepted.
         *
         * @param partitions the most partitions in unfinished sectors, at about 1 MB each; 640 by default
         * @return this builder
         */
        public Builder maxPending(int partitions) {
            checkArgument(partitions > 0, "the limit must be positive");
            maxPending = partitions;
            return this;
        }

        /**
         * Sets how long a sector waits while no device serves its circuit, as when the farm restarts. A circuit that no
         * node has ever offered to this client is refused without waiting.
         *
         * @param timeout ten minutes by default
         * @return this builder
         */
        public Builder outageTimeout(Duration timeout) {
            checkArgument(!timeout.isNegative(), "the timeout cannot be negative");
            outageTimeout = timeout;
            return this;
        }

        /**
         * Replaces the bundled Ignite settings.
         *
         * @param xml an edited copy of {@code cluster-config/sealgrid.xml}, usually that of the nodes
         * @return this builder
         */
        public Builder config(Path xml) {
            config = requireNonNull(xml);
            return this;
        }

        /**
         * Works through a member of the farm that already runs in this JVM, instead of joining. The addresses and the
         * configuration are then not used, and closing the client leaves that member running.
         *
         * @param igniteInstanceName the member's name in Ignite
         * @return this builder
         */
        public Builder attachTo(String igniteInstanceName) {
            instanceName = requireNonNull(igniteInstanceName);
            return this;
        }

        /**
         * Joins the farm, which takes a few seconds.
         *
         * @return the client, which the caller must close
         * @throws FarmException if no node answers, or the farm does not let the client in
         * @throws InvalidInputException if the configuration cannot be loaded, or the certificate is not valid
         */
        public ProofClient connect() {
            String name = instanceName;
            try {
                return new ProofClient(
                        this,
                        name != null ? Membership.fixed(() -> Member.attach(name)) : Membership.client(settings()));
            } catch (ClusterException failure) {
                throw FarmException.of(failure);
            }
        }

        private ClusterSettings settings() {
            Security security = tls == null ? Security.LOOPBACK : Security.tls(Credentials.read(tls));
            return new ClusterSettings(Optional.ofNullable(config), cluster, security);
        }
    }
}
