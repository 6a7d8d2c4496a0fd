package io.sealgrid.proofs.gadgets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.Wires;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.testing.Witnesses;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GadgetsTest {
    /** Mixes constants, negations and repeats of a few variables, so that every way of folding a gate is met. */
    @Property(tries = 8)
    void sha256AgreesWithTheJdk(@ForAll long seed, @ForAll @IntRange(min = 1, max = 130) int bytes) {
        Random random = new Random(seed);
        long input = random.nextLong(Long.MAX_VALUE);
        CircuitBuilder builder = new CircuitBuilder();
        List<Bit> variables = Numbers.inputBits(builder, Long.SIZE);
        List<Bit> message = new ArrayList<>();
        byte[] plain = new byte[bytes];
        for (int i = 0; i < bytes * Byte.SIZE; i++) {
            int position = random.nextInt(-Long.SIZE, Long.SIZE);
            boolean negate = random.nextBoolean();
            Bit bit = position < 0 ? Bit.TRUE : variables.get(position);
            message.add(negate ? bit.not() : bit);
            if ((position < 0 || (input >>> position & 1) != 0) != negate) {
                plain[i / Byte.SIZE] |= (byte) (0x80 >>> i % Byte.SIZE);
            }
        }
        Sha256.digestToField(builder, message);

        assertThat(lastVariable(builder, new Assignment(List.of(Fr.of(input)), List.of())))
                .isEqualTo(Fr.fromDigest(Hashing.sha256().hashBytes(plain).asBytes()));
    }

    /** The hashes of 0, 1, 2... in the tests of github.com/argumentcomputer/neptune, commit 86377d0, src/poseidon.rs. */
    @ParameterizedTest
    @CsvSource({
        "2, 396508d75e76a56b739e0fd902efe161a6fba9339d05a69d2e203c369a02e7ff",
        "4, 58a54b10a9e5848a00db3c6579229399fb6b4605bf1327ec019814ff6662075d",
        "8, 2394611da3a5de5512010042116770774b682e9d9cc4aed92a9934f56d38a5e6",
        "11, 0c0fc1b2e5227f286ca537e232ebe87a09f3dcd8ccb08fc1cee3bbc32b693163"
    })
    void poseidonAgreesWithNeptune(int arity, String digest) {
        CircuitBuilder builder = new CircuitBuilder();
        Poseidon.hash(
                builder,
                Stream.generate(() -> Numbers.advice(builder)).limit(arity).toList());

        assertThat(lastVariable(
                        builder,
                        new Assignment(
                                List.of(),
                                LongStream.range(0, arity).mapToObj(Fr::of).toList())))
                .isEqualTo(Fr.of(new BigInteger(digest, 16)));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8})
    void aMerkleLevelInsertsTheNodeAtItsIndex(int arity) {
        CircuitBuilder builder = new CircuitBuilder();
        List<Num> children = builder.call(new MerkleLevel(arity), Wires.of(Numbers.advice(builder)))
                .nums();
        children.forEach(child -> Numbers.requireEqual(builder, child, builder.input(), "is out of place"));
        Circuit circuit = builder.build("level");

        List<Fr> expected = LongStream.range(100, 100 + arity).mapToObj(Fr::of).toList();
        for (int index = 0; index < arity; index++) {
            List<Fr> advice = new ArrayList<>(expected);
            advice.addAll(0, List.of(advice.remove(index), Fr.of(index)));
            RowEvaluator.check(Witnesses.solve(circuit, new Assignment(expected, advice)));

            assertThatThrownBy(() -> Witnesses.solve(circuit, new Assignment(expected.reversed(), advice)))
                    .hasMessageContaining("is out of place");
        }
    }

    private static Fr lastVariable(CircuitBuilder builder, Assignment assignment) {
        Circuit circuit = builder.build("test");
        Witness witness = Witnesses.solve(circuit, assignment);
        RowEvaluator.check(witness);
        return witness.value(circuit.variables() - 1);
    }
}
