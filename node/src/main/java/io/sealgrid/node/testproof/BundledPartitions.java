package io.sealgrid.node.testproof;

import com.google.common.io.Resources;
import io.sealgrid.proofs.r1cs.Assignment;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.tukaani.xz.XZInputStream;

/** For each circuit, a partition that has a witness. {@code BundledPartitionsTest} makes them from reference jobs. */
final class BundledPartitions {
    private BundledPartitions() {}

    static Assignment of(String circuit) {
        try (InputStream packed = Resources.getResource(BundledPartitions.class, circuit + ".xz")
                        .openStream();
                InputStream in = new XZInputStream(packed)) {
            return Assignment.fromBytes(in.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
