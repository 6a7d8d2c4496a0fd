package io.sealgrid.node.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.node.internal.verify.JobVerifier;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.post.PoStJob;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Requests for the statement of a reference job, each with content of its own, so that no farm has its proof yet. Only a
 * device that solves no witness can prove them. Thread-safe.
 */
public final class UniqueRequests {
    private static final int MARK = 123_456_789;

    /** In the first path of a PoSt's vanilla proof. An update's begins with its comm_c. */
    private static final int POST_SIBLING = 172;

    private final SubmitProofRequest base;
    private final ProofJob job;
    private final Verifier verifier;
    private final String c1Output;
    private final AtomicInteger count = new AtomicInteger();

    public UniqueRequests(String name) {
        job = ReferenceFiles.readJob(name);
        verifier = new Verifier(
                VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(job.circuit().toString())));
        boolean sealed = job instanceof Sector;
        base = (sealed ? GatewayClient.sealed(name, 0) : GatewayClient.request(name)).build();
        c1Output = sealed ? markedOutput(name) : "";
    }

    public ProofKind kind() {
        return base.getProofKind();
    }

    public SubmitProofRequest.Builder next() {
        int number = count.incrementAndGet();
        byte[] variant = Ints.toByteArray(number);
        SubmitProofRequest.Builder request = base.toBuilder().setRequestId(job.circuit() + " " + number);
        if (job instanceof Sector) {
            String numbers = Bytes.asList(variant).stream()
                    .map(value -> String.valueOf(value & 0xff))
                    .collect(Collectors.joining(","));
            return request.setVanillaProof(ByteString.copyFromUtf8(c1Output.replace(String.valueOf(MARK), numbers)));
        }
        byte[] vanilla = base.getVanillaProofs(0).toByteArray();
        System.arraycopy(variant, 0, vanilla, job instanceof PoStJob ? POST_SIBLING : 0, variant.length);
        return request.setVanillaProofs(0, ByteString.copyFrom(vanilla));
    }

    public boolean isProvedBy(AwaitProofResponse result) {
        return JobVerifier.fault(job, result.getProof().toByteArray(), verifier).isEmpty();
    }

    /** The Commit Phase 1 output, with a mark in the place of four bytes of a sibling. */
    private static String markedOutput(String name) {
        try {
            ObjectMapper json = new ObjectMapper();
            JsonNode c1 = json.readTree(json.readTree(ReferenceFiles.job(name))
                    .required("Phase1Out")
                    .binaryValue());
            ArrayNode sibling = (ArrayNode)
                    c1.findPath("comm_r_last_proof").findPath("hashes").required(0);
            IntStream.range(0, Integer.BYTES).forEach(_ -> sibling.remove(0));
            sibling.insert(0, MARK);
            return c1.toString();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
