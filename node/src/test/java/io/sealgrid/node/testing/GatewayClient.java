package io.sealgrid.node.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.sealgrid.node.gateway.wire.GetStatusResponse;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.ProveRequest;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Future;

/** Calls a gateway as Curio does. */
public final class GatewayClient implements AutoCloseable {
    public final ManagedChannel channel;

    /** The target is {@code HOST:PORT} or {@code unix://PATH}. */
    public GatewayClient(String target) {
        channel = Grpc.newChannelBuilder(target, InsecureChannelCredentials.create())
                .proxyDetector(_ -> null)
                .build();
    }

    /** The request for a reference job. A sealed sector's is of the proof with that number. */
    public static SubmitProofRequest.Builder sealed(String job, int registeredProof) {
        return SubmitProofRequest.newBuilder()
                .setRequestId("porep-1000-1")
                .setProofKind(ProofKind.POREP_SEAL_COMMIT)
                .setRegisteredProof(registeredProof)
                .setSectorSize(2048)
                .setMinerId(1000)
                .setSectorNumber(1)
                .setVanillaProof(ByteString.copyFrom(ReferenceFiles.job(job)));
    }

    /** The request that a PoSt or SnapDeals job of the reference stands for, but with no {@code sector_size}. */
    public static SubmitProofRequest.Builder request(String job) {
        try {
            JsonNode file = new ObjectMapper().readTree(ReferenceFiles.job(job));
            SubmitProofRequest.Builder request = SubmitProofRequest.newBuilder()
                    .setRequestId("the same for all")
                    .setProofKind(ProofKind.valueOf(file.required("proof_kind").asText()))
                    .setRegisteredProof(file.required("registered_proof").asLong())
                    .setMinerId(1000)
                    .setRandomness(bytes(file.path("randomness")))
                    .setCommROld(bytes(file.path("comm_r_old")))
                    .setCommRNew(bytes(file.path("comm_r_new")))
                    .setCommDNew(bytes(file.path("comm_d_new")));
            for (JsonNode proof : file.required("vanilla_proofs")) {
                request.addVanillaProofs(bytes(proof));
            }
            return request;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public <R extends Message> ClientCall<Message, R> newCall(String method, R replyType) {
        return newCall(method, replyType, CallOptions.DEFAULT);
    }

    public <R extends Message> ClientCall<Message, R> newCall(String method, R replyType, CallOptions options) {
        MethodDescriptor<Message, R> descriptor = MethodDescriptor.newBuilder(
                        ProtoUtils.<Message>marshaller(replyType), ProtoUtils.marshaller(replyType))
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("cuzk.v1.ProvingEngine/" + method)
                .build();
        return channel.newCall(descriptor, options);
    }

    public <R extends Message> Future<R> start(String method, Message.Builder request, R replyType) {
        return ClientCalls.futureUnaryCall(newCall(method, replyType), request.build());
    }

    public Future<ProveResponse> prove(SubmitProofRequest.Builder request) {
        return start("Prove", ProveRequest.newBuilder().setSubmit(request), ProveResponse.getDefaultInstance());
    }

    public GetStatusResponse status() {
        return call("GetStatus", Empty.newBuilder(), GetStatusResponse.getDefaultInstance());
    }

    public <R extends Message> R call(String method, Message.Builder request, R replyType) {
        return ClientCalls.blockingUnaryCall(newCall(method, replyType), request.build());
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    private static ByteString bytes(JsonNode base64) throws IOException {
        return base64.isMissingNode() ? ByteString.EMPTY : ByteString.copyFrom(base64.binaryValue());
    }
}
