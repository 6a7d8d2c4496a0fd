package io.sealgrid.kernels.selftest;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.MerkleTree;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.Poseidon;
import io.sealgrid.proofs.gadgets.Sha256;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Small circuits that any values satisfy. */
final class SampleCircuit {
    private SampleCircuit() {}

    /** Every gadget, and rows both short and long: about 28,000 a section, nearly all of bits. */
    static Circuit compile(int sections) {
        CircuitBuilder circuit = new CircuitBuilder();
        Num shared = Numbers.input(circuit);
        for (int i = 0; i < sections; i++) {
            circuit.section("section " + i, () -> {
                Num mixed = Poseidon.hash(
                        circuit,
                        Stream.generate(() -> Numbers.advice(circuit)).limit(8).toList());
                List<Bit> message = new ArrayList<>(Sha256.bytesOf(circuit, Numbers.add(circuit, shared, mixed)));
                message.addAll(Numbers.inputBits(circuit, Long.SIZE));
                Poseidon.hash(circuit, List.of(Sha256.digestToField(circuit, message), shared));
            });
        }
        return circuit.build("self-test");
    }

    /** As small as a circuit of bits gets. */
    static Circuit bits() {
        CircuitBuilder circuit = new CircuitBuilder();
        Numbers.inputBits(circuit, Long.SIZE);
        Numbers.input(circuit);
        return circuit.build("self-test of bits");
    }

    /** Nearly all field elements, with formulas for the device, as in PoSt: about 850 rows a section. */
    static Circuit dense(int sections) {
        CircuitBuilder circuit = new CircuitBuilder();
        for (int i = 0; i < sections; i++) {
            circuit.section("section " + i, () -> {
                Wires top = MerkleTree.poseidon(List.of(8, 2)).climb(circuit, Numbers.input(circuit));
                Num place = Numbers.pack(circuit, top.bits());
                Numbers.requireEqual(
                        circuit,
                        Numbers.add(circuit, place, top.num(0)),
                        Numbers.add(circuit, top.num(0), place),
                        "is lopsided");
            });
        }
        return circuit.build("dense self-test");
    }

    static Assignment randomAssignment(Circuit circuit, RandomGenerator random) {
        return new Assignment(
                Stream.generate(() -> Fr.of(random.nextLong(Long.MAX_VALUE)))
                        .limit(circuit.inputs() - 1)
                        .toList(),
                Stream.generate(() -> Fr.random(random)).limit(circuit.advice()).toList());
    }
}
