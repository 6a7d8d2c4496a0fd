package io.sealgrid.node.internal.farm;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.host.Numa;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.node.internal.srs.StallGuard;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.NodePlan.KeySource;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.params.ParameterFolder;
import java.util.List;
import java.util.Optional;

/** The two places from which a key can come. */
public final class KeySources {
    /** The secrets of the demo and the benchmark, which are also those of the tests' right answers. */
    public static final TestKey TEST_KEY = TestKey.fromLabel("test");

    private KeySources() {}

    public static KeySource files(ParameterFolder folder, ProgressBar bar) {
        StallGuard guard = new StallGuard(StallGuard.PATIENCE);
        return new KeySource() {
            @Override
            public ProvingKey load(CircuitId circuit, List<Device> devices) {
                return guard.run(
                        folder.paramsFile(circuit).toString(),
                        progress -> folder.provingKey(circuit, placement(), progress),
                        bar::update,
                        ProvingKey::close);
            }

            @Override
            public Optional<VerifyingKey> verifyingKey(CircuitId circuit) {
                return Optional.of(
                        StallGuard.look(folder.vkFile(circuit).toString(), () -> folder.verifyingKey(circuit)));
            }
        };
    }

    /** Makes a test key in memory, on the first device. */
    public static KeySource testSetup(ProgressBar bar) {
        return (circuit, devices) ->
                TestSetup.generate(circuit.compile(), TEST_KEY, devices.getFirst(), placement(), bar::update);
    }

    private static Placement placement() {
        return Numa.ofHost().placementOn(List.of());
    }
}
