package io.sealgrid.node.gateway;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import io.grpc.Status;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.ProveRequest;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.node.internal.intake.HeapCost;
import io.sealgrid.node.internal.intake.Payload;
import io.sealgrid.node.internal.intake.Spool;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.input.ProofRequest;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.post.PoStProof;
import io.sealgrid.proofs.sector.MinerId;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A {@code SubmitProofRequest} whose small fields are parsed, while its vanilla proofs stay in the spool. */
final class Upload implements Payload {
    private static final int MAX_FIELDS = 20_100;

    /** A field with its tag, and its content alone. */
    private record Field(int number, ByteSource whole, ByteSource content) {}

    private final Spool spool;
    private final SubmitProofRequest header;
    private final CircuitId.Kind kind;
    private final HashCode digest;
    private final long bytes;
    private final List<ByteSource> vanillaProofs = new ArrayList<>();
    private ByteSource vanillaProof = ByteSource.empty();

    private Upload(Spool spool, ByteSource request) throws IOException {
        this.spool = spool;
        SubmitProofRequest.Builder small = SubmitProofRequest.newBuilder();
        long smallBytes = 0;
        for (Field field : fields(request)) {
            switch (field.number()) {
                case SubmitProofRequest.VANILLA_PROOF_FIELD_NUMBER -> vanillaProof = field.content();
                case SubmitProofRequest.VANILLA_PROOFS_FIELD_NUMBER -> vanillaProofs.add(field.content());
                default -> {
                    smallBytes += field.whole().size();
                    UnaryCall.requireSmall(smallBytes);
                    small.mergeFrom(field.whole().read());
                }
            }
        }
        header = small.build();
        kind = WireNames.kind(header.getProofKind());
        digest = request.hash(Hashing.sha256());
        bytes = request.size();
    }

    /** It closes the spool, also if it fails. */
    static Upload ofSubmit(Spool message) throws IOException {
        return of(message, false);
    }

    static Upload ofProve(Spool message) throws IOException {
        return of(message, true);
    }

    /** Whether the first bytes of a request show it to be no PoSt. Every encoder writes the kind before the proofs. */
    static boolean beginsAsSealing(ByteBuffer start, boolean wrapped) {
        CodedInputStream in = CodedInputStream.newInstance(start);
        try {
            if (wrapped) {
                in.readTag();
                in.readRawVarint32();
            }
            int tag = in.readTag();
            while (WireFormat.getTagFieldNumber(tag) != SubmitProofRequest.PROOF_KIND_FIELD_NUMBER) {
                if (tag == 0 || !in.skipField(tag)) {
                    return false;
                }
                tag = in.readTag();
            }
            int kind = in.readEnum();
            return kind == ProofKind.POREP_SEAL_COMMIT_VALUE || kind == ProofKind.SNAP_DEALS_UPDATE_VALUE;
        } catch (IOException notInTheseBytes) {
            return false;
        }
    }

    SubmitProofRequest header() {
        return header;
    }

    CircuitId.Kind kind() {
        return kind;
    }

    /** Equal for a retry. It covers the {@code request_id}, so two callers share a job only if they say so. */
    HashCode digest() {
        return digest;
    }

    @Override
    public long readingBytes() {
        return switch (kind) {
            case POREP -> HeapCost.ofReadingSector(vanillaProof);
            case SNAP -> HeapCost.ofReadingVanillaProofs(bytes);
            case WINDOW, WINNING -> {
                PoStProof proof = PoStProof.ofNumber(header.getRegisteredProof());
                int partitions = Math.ceilDiv(vanillaProofs.size(), proof.sectorsPerPartition());
                yield Math.max(HeapCost.ofReadingVanillaProofs(bytes), HeapCost.of(proof.circuit(), partitions));
            }
        };
    }

    @Override
    public ProofJob read() {
        try (InputStream sealed = vanillaProof.openStream()) {
            return new ProofRequest(kind, header.getRegisteredProof())
                    .sectorSize(header.getSectorSize())
                    .miner(new MinerId(header.getMinerId()))
                    .sealedSector(header.getSectorNumber(), sealed)
                    .vanillaProofs(Lists.transform(vanillaProofs, Upload::contentOf))
                    .challenge(header.getRandomness().toByteArray(), Integer.toUnsignedLong(header.getPartitionIndex()))
                    .commitments(
                            header.getCommROld().toByteArray(),
                            header.getCommRNew().toByteArray(),
                            header.getCommDNew().toByteArray())
                    .read();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        try {
            spool.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Upload of(Spool spool, boolean wrapped) throws IOException {
        try {
            return new Upload(spool, wrapped ? submitOf(spool.bytes()) : spool.bytes());
        } catch (IOException | RuntimeException failure) {
            spool.close();
            throw failure;
        }
    }

    private static ByteSource submitOf(ByteSource proveRequest) throws IOException {
        List<Field> submits = fields(proveRequest).stream()
                .filter(field -> field.number() == ProveRequest.SUBMIT_FIELD_NUMBER)
                .toList();
        if (submits.size() != 1) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("a ProveRequest needs one submit")
                    .asRuntimeException();
        }
        return submits.getFirst().content();
    }

    private static List<Field> fields(ByteSource message) throws IOException {
        List<Field> fields = new ArrayList<>();
        try (InputStream stream = message.openStream()) {
            CodedInputStream in = CodedInputStream.newInstance(stream);
            while (!in.isAtEnd()) {
                int start = in.getTotalBytesRead();
                int tag = in.readTag();
                int length = 0;
                if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                    length = in.readRawVarint32();
                    in.skipRawBytes(length);
                } else {
                    in.skipField(tag);
                }
                int end = in.getTotalBytesRead();
                if (fields.size() == MAX_FIELDS) {
                    throw new InvalidProtocolBufferException("it has more than 20,000 vanilla proofs or other fields");
                }
                fields.add(new Field(
                        WireFormat.getTagFieldNumber(tag),
                        message.slice(start, end - start),
                        message.slice(end - length, length)));
            }
        }
        return fields;
    }

    private static byte[] contentOf(ByteSource field) {
        try {
            return field.read();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
