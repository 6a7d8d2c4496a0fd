package io.sealgrid.kernels.setup;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;

import io.sealgrid.kernels.Device;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Groth16's setup from known secrets, with the standard generators. It gives the same bytes as bellperson's generator.
 * Anyone can forge proofs under such a key.
 */
public final class TestSetup {
    private TestSetup() {}

    /** Makes a key in memory, using little more than the key itself takes. The caller closes it. */
    public static ProvingKey generate(
            Circuit circuit, TestKey secrets, Device device, Placement placement, Progress progress) {
        return generate(KeyLayout.whole(circuit), secrets, device, placement, progress);
    }

    /** The same in any layout. A derived key gets from the secrets the very points that deriving it would give. */
    public static ProvingKey generate(
            KeyLayout layout, TestKey secrets, Device device, Placement placement, Progress progress) {
        Circuit circuit = layout.circuit();
        HostMemory.ofProcess().require(layout.bytes(), "the SRS of " + circuit);
        MemoryBlock block = MemoryBlock.allocate(layout.bytes(), placement);
        try {
            List<Fr> ic = new Exponents(layout, secrets, block.segment(), Workers.all()).write(progress);
            long points = layout.sections().stream().mapToLong(layout::points).sum();
            LongConsumer pointsDone = progress.begin("computing the points of " + circuit, points);
            for (Section section : layout.sections()) {
                device.exponentiate(section.group(), layout.slice(block.segment(), section), pointsDone);
            }
            return layout.keyIn(block, verifyingKey(secrets, ic));
        } catch (RuntimeException | Error e) {
            block.close();
            throw e;
        }
    }

    /** Makes a key and writes its {@code .params} and {@code .vk} files. Refuses at once to replace another setup's. */
    public static void write(
            CircuitId circuit, TestKey secrets, Device device, ParameterFolder folder, Progress progress) {
        folder.checkWritable(circuit, inG1(secrets.alpha()));
        try (ProvingKey key = generate(circuit.compile(), secrets, device, Placement.FIRST_TOUCH, progress)) {
            folder.write(circuit, key.srs(), progress);
        }
    }

    private static VerifyingKey verifyingKey(TestKey secrets, List<Fr> ic) {
        return new VerifyingKey(
                inG1(secrets.alpha()),
                inG1(secrets.beta()),
                G2.generator().times(secrets.beta()),
                G2.generator().times(secrets.gamma()),
                inG1(secrets.delta()),
                G2.generator().times(secrets.delta()),
                ic.stream().map(TestSetup::inG1).toList());
    }

    private static Point inG1(Fr exponent) {
        return G1.generator().times(exponent);
    }
}
