package io.sealgrid.proofs.params;

import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;

import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collections;

/** Parameter files of small circuits, with arbitrary points. */
final class SmallKeys {
    private SmallKeys() {}

    static KeyFiles files(Path folder, String paramsDigest, String vkDigest, boolean allowTestParams) {
        OfficialFiles official = new OfficialFiles(
                new OfficialFiles.Entry("key.params", "cid", paramsDigest),
                new OfficialFiles.Entry("key.vk", "cid", vkDigest));
        return new KeyFiles(folder, "small", official, allowTestParams);
    }

    static Circuit bitsOfInputs(int inputs, int bits) {
        CircuitBuilder builder = new CircuitBuilder();
        for (int i = 0; i < inputs; i++) {
            Numbers.inputBits(builder, bits);
        }
        return builder.build("small");
    }

    static ProvingKey arbitraryKey(Circuit circuit, int seed) {
        SrsLayout layout = SrsLayout.of(circuit);
        MemoryBlock block = MemoryBlock.allocate(layout.bytes());
        for (Section section : Section.values()) {
            MemorySegment points = layout.slice(block.segment(), section);
            long size = section.group().affineBytes();
            int period = 7;
            for (int i = 0; i < layout.points(section); i++) {
                if (i < period) {
                    section.group()
                            .generator()
                            .times(Fr.hash(section + " " + i))
                            .writeAffine(points, i);
                } else {
                    MemorySegment.copy(points, (i - period) * size, points, i * size, size);
                }
            }
        }
        Point p = G1.generator().times(Fr.of(seed));
        Point q = G2.generator();
        VerifyingKey vk = new VerifyingKey(p, p, q, q, p, q, Collections.nCopies(circuit.inputs(), p));
        return new ProvingKey(circuit, new Srs(vk, layout, block));
    }
}
