package io.sealgrid.node.internal.farm;

import io.sealgrid.kernels.host.Numa;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.NodePlan.KeySource;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The two places from which a key can come. Neither gives b_g1, unless the context's blinding reads it. */
public final class KeySources {
    /** The secrets of the demo and the benchmark, which are also those of the tests' right answers. */
    public static final TestKey TEST_KEY = TestKey.fromLabel("test");

    private KeySources() {}

    public static KeySource files(ParameterFolder folder, Path derivedFolder, Context context, ProgressBar bar) {
        return new FileKeys(folder, Optional.of(derivedFolder), needsB1(context), bar);
    }

    /** Looks for no derived key. */
    public static KeySource files(ParameterFolder folder, Context context, ProgressBar bar) {
        return new FileKeys(folder, Optional.empty(), needsB1(context), bar);
    }

    /** Makes a test key in memory, on the first device. A derived one gets its points from the secrets. */
    public static KeySource testSetup(boolean derived, Context context, ProgressBar bar) {
        return (circuit, devices) -> TestSetup.generate(
                new KeyLayout(circuit.compile(), derived, needsB1(context)),
                TEST_KEY,
                devices.getFirst(),
                placement(),
                bar::update);
    }

    static Placement placement() {
        return Numa.ofHost().placementOn(List.of());
    }

    /** Only the fixed blinding of the reference's answers does. */
    private static boolean needsB1(Context context) {
        return context.blinding().get().witnessSections().contains(Section.B1);
    }
}
