package io.sealgrid.node.testproof;

import io.sealgrid.proofs.r1cs.Assignment;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.tukaani.xz.XZInputStream;

/** By circuit, the first partition of a job that Filecoin's own libraries accept. */
final class BundledPartitions {
    private BundledPartitions() {}

    static Optional<Assignment> of(String circuit) {
        try (InputStream packed = BundledPartitions.class.getResourceAsStream(circuit + ".xz")) {
            if (packed == null) {
                return Optional.empty();
            }
            try (InputStream in = new XZInputStream(packed)) {
                return Optional.of(Assignment.fromBytes(in.readAllBytes()));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
