package io.sealgrid.proofs.internal.draft;

import io.sealgrid.proofs.circuits.CircuitId.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a file has said of the fields of a {@code SubmitProofRequest} that no form of a sealed sector has. */
public final class RequestDraft {
    /** The fields that are bytes. */
    public enum Field {
        VANILLA_PROOF,
        RANDOMNESS,
        COMM_R_OLD,
        COMM_R_NEW,
        COMM_D_NEW
    }

    /** A bare Commit Phase 1 output may give its proof by number too. */
    public final AgreedValue<Long> registeredProof = new AgreedValue<>("registered_proof", Long::toUnsignedString);

    public final Map<Field, byte[]> fields = new EnumMap<>(Field.class);
    public @Nullable Kind kind;
    public @Nullable List<byte[]> vanillaProofs;
    public long partitionIndex;

    /** False where only a sealed sector will do. Its reader has no memory set aside for a request's bytes. */
    public boolean wanted = true;

    public boolean isPresent() {
        return kind != null || vanillaProofs != null;
    }

    /** Empty if it is not set, as in protobuf. */
    public byte[] bytes(Field field) {
        return fields.getOrDefault(field, new byte[0]);
    }
}
