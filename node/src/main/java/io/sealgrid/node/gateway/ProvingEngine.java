package io.sealgrid.node.gateway;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.protobuf.ProtoFileDescriptorSupplier;
import io.grpc.protobuf.ProtoUtils;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.gateway.wire.AwaitProofRequest;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.CancelProofRequest;
import io.sealgrid.node.gateway.wire.CancelProofResponse;
import io.sealgrid.node.gateway.wire.EvictSrsRequest;
import io.sealgrid.node.gateway.wire.EvictSrsResponse;
import io.sealgrid.node.gateway.wire.GetMetricsResponse;
import io.sealgrid.node.gateway.wire.GetStatusResponse;
import io.sealgrid.node.gateway.wire.PreloadSrsRequest;
import io.sealgrid.node.gateway.wire.PreloadSrsResponse;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.gateway.wire.ProvingProto;
import io.sealgrid.node.gateway.wire.SubmitProofResponse;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.IntakeMetrics;
import io.sealgrid.node.internal.intake.Spool;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The eight methods. Requests come in spools, so that no large one is ever parsed into the heap. */
final class ProvingEngine {
    static final String NAME = "cuzk.v1.ProvingEngine";

    private static final MethodDescriptor.Marshaller<InputStream> UNPARSED = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(InputStream message) {
            return message;
        }

        @Override
        public InputStream parse(InputStream message) {
            return message;
        }
    };

    private final Set<UnaryCall> openCalls = ConcurrentHashMap.newKeySet();
    private final Jobs jobs;
    private final IntakeMetrics metrics;
    private final CompletableFuture<ProofClient> farm;
    private volatile boolean stopping;

    ProvingEngine(Jobs jobs, IntakeMetrics metrics, CompletableFuture<ProofClient> farm) {
        this.jobs = jobs;
        this.metrics = metrics;
        this.farm = farm;
    }

    /** Makes the tap that the server must have for {@link #definition}. */
    FrameTap tap(Arrivals arrivals) {
        return new FrameTap(
                arrivals,
                methods().keySet().stream()
                        .collect(Collectors.toMap(name -> "/" + NAME + "/" + name, ProvingEngine::isSealing)));
    }

    ServerServiceDefinition definition(FrameTap tap) {
        Map<String, UnaryCall.Method> methods = methods();
        Map<String, MethodDescriptor<InputStream, Message>> descriptors =
                methods.keySet().stream().collect(Collectors.toMap(name -> name, ProvingEngine::descriptor));
        ServiceDescriptor.Builder service = ServiceDescriptor.newBuilder(NAME)
                .setSchemaDescriptor((ProtoFileDescriptorSupplier) ProvingProto::getDescriptor);
        descriptors.values().forEach(service::addMethod);
        ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(service.build());
        methods.forEach((name, method) -> definition.addMethod(
                descriptors.get(name), (call, headers) -> track(UnaryCall.start(call, method, tap.claim(headers)))));
        return definition.build();
    }

    /** Ends the open calls, and any that still arrive. */
    void endCalls() {
        stopping = true;
        Status status = Status.UNAVAILABLE.withDescription("the gateway is stopping");
        openCalls.forEach(call -> call.reply().completeExceptionally(status.asRuntimeException()));
    }

    private Map<String, UnaryCall.Method> methods() {
        return Map.of(
                "Prove", this::prove,
                "SubmitProof", this::submit,
                "AwaitProof", this::await,
                "CancelProof", this::cancel,
                "GetStatus", this::status,
                "GetMetrics", this::metrics,
                "PreloadSRS", this::preload,
                "EvictSRS", this::evict);
    }

    private static Predicate<ByteBuffer> isSealing(String method) {
        return switch (method) {
            case "Prove" -> start -> Upload.beginsAsSealing(start, true);
            case "SubmitProof" -> start -> Upload.beginsAsSealing(start, false);
            default -> _ -> false;
        };
    }

    private UnaryCall track(UnaryCall call) {
        openCalls.add(call);
        var _ = call.reply().whenComplete((_, _) -> openCalls.remove(call));
        if (stopping) {
            endCalls();
        }
        return call;
    }

    private static MethodDescriptor<InputStream, Message> descriptor(String name) {
        // A marshaller's type matters only for parsing, and replies are only written.
        return MethodDescriptor.newBuilder(UNPARSED, ProtoUtils.<Message>marshaller(ProveResponse.getDefaultInstance()))
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(MethodDescriptor.generateFullMethodName(NAME, name))
                .build();
    }

    private CompletableFuture<ProveResponse> prove(Spool request) throws IOException {
        CompletableFuture<AwaitProofResponse> result = jobs.prove(Upload.ofProve(request));
        CompletableFuture<ProveResponse> reply = result.thenApply(
                ended -> ProveResponse.newBuilder().setResult(ended).build());
        var _ = reply.whenComplete((_, _) -> result.cancel(false));
        return reply;
    }

    /** It never lets go of the job. */
    private CompletableFuture<SubmitProofResponse> submit(Spool request) throws IOException {
        IntakeJob job = jobs.submit(Upload.ofSubmit(request));
        long before = jobs.unfinished().stream()
                .filter(other -> other.goesBefore(job))
                .count();
        return completedFuture(SubmitProofResponse.newBuilder()
                .setJobId(job.id())
                .setQueuePosition((int) before)
                .build());
    }

    private CompletableFuture<AwaitProofResponse> await(Spool message) throws IOException {
        AwaitProofRequest request = UnaryCall.parse(AwaitProofRequest.parser(), message);
        return jobs.await(request.getJobId(), request.getTimeoutMs());
    }

    private CompletableFuture<CancelProofResponse> cancel(Spool message) throws IOException {
        String id = UnaryCall.parse(CancelProofRequest.parser(), message).getJobId();
        return completedFuture(
                CancelProofResponse.newBuilder().setWasRunning(jobs.cancel(id)).build());
    }

    private CompletableFuture<GetStatusResponse> status(Spool empty) throws IOException {
        empty.close();
        return completedFuture(StatusReport.of(jobs.unfinished(), metrics, farm));
    }

    private CompletableFuture<GetMetricsResponse> metrics(Spool empty) throws IOException {
        empty.close();
        return completedFuture(GetMetricsResponse.newBuilder()
                .setPrometheusText(metrics.scrape())
                .build());
    }

    private CompletableFuture<PreloadSrsResponse> preload(Spool message) throws IOException {
        CircuitId circuit = CircuitId.parse(
                UnaryCall.parse(PreloadSrsRequest.parser(), message).getCircuitId());
        long start = System.nanoTime();
        return farm.thenCompose(client -> client.loadSrs(circuit))
                .thenApply(bytes -> PreloadSrsResponse.newBuilder()
                        .setAlreadyLoaded(bytes == 0)
                        .setLoadTimeMs(
                                bytes == 0
                                        ? 0
                                        : Duration.ofNanos(System.nanoTime() - start)
                                                .toMillis())
                        .build());
    }

    private CompletableFuture<EvictSrsResponse> evict(Spool message) throws IOException {
        CircuitId circuit = CircuitId.parse(
                UnaryCall.parse(EvictSrsRequest.parser(), message).getCircuitId());
        return farm.thenCompose(client -> client.evictSrs(circuit))
                .thenApply(bytes -> EvictSrsResponse.newBuilder()
                        .setWasLoaded(bytes > 0)
                        .setFreedBytes(bytes)
                        .build());
    }
}
