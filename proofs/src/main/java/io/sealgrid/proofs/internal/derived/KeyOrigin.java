package io.sealgrid.proofs.internal.derived;

import com.google.common.collect.ImmutableMap;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Fingerprints;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * All that a derived key's points depend on.
 *
 * @param paramsDigest {@link #TEST} for test parameters, which are never hashed. Their verifying key tells them apart
 *     just as well, since it depends on every secret of the setup.
 */
public record KeyOrigin(Circuit circuit, String paramsDigest, String vkDigest) {
    public static final String TEST = "test";

    /** The size of the finished file. */
    public long fileBytes() {
        return position(Section.L) + bytes(Section.L);
    }

    long position(Section section) {
        return Header.BYTES + (section == Section.H ? 0 : bytes(Section.H));
    }

    long bytes(Section section) {
        return new KeyLayout(circuit, true, false).bytes(section);
    }

    /** As the header states it. */
    Map<String, String> facts() {
        return ImmutableMap.<String, String>builder()
                .put("circuit", circuit.name())
                .put("params-digest", paramsDigest)
                .put("vk-digest", vkDigest)
                .put("rows", Integer.toString(circuit.rows()))
                .put("variables", Integer.toString(circuit.variables()))
                .put(
                        "fingerprints",
                        Fingerprints.ofMatrices(circuit).stream()
                                .map(fingerprint -> HexFormat.of().formatHex(fingerprint.toBytes()))
                                .collect(Collectors.joining(",")))
                .put("shifted-rows", Long.toString(RowShift.of(circuit).count()))
                .buildOrThrow();
    }
}
