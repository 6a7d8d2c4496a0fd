package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Single field elements that pin matrices and witnesses down to the order of their rows and variables.
 *
 * <p>With x, y and z the {@linkplain Fr#hash hashes} of those letters, input i weighs y^(i+1), auxiliary variable j
 * weighs z^(j+1), and row k weighs x^k.
 */
public final class Fingerprints {
    private static final Fr X = Fr.hash("x");
    private static final Fr Y = Fr.hash("y");
    private static final Fr Z = Fr.hash("z");

    private Fingerprints() {}

    /** For A, B and C: the sum over all terms of coefficient, row weight and variable weight. */
    public static List<Fr> ofMatrices(Circuit circuit) {
        Powers x = new Powers(X, circuit.rows());
        IntFunction<Fr> weights = variableWeights(circuit);
        return Arrays.stream(Side.values())
                .parallel()
                .map(side -> ofMatrix(circuit, side, x, weights))
                .toList();
    }

    /** The sum of value times weight over all variables. */
    public static Fr ofWitness(Witness witness) {
        Circuit circuit = witness.circuit();
        IntFunction<Fr> weights = variableWeights(circuit);
        Fr sum = IntStream.range(0, circuit.fields().wordCount())
                .parallel()
                .mapToObj(word -> fieldsOfWord(witness, word, weights))
                .reduce(Fr.ZERO, Fr::plus);
        // Bit v of the witness is auxiliary variable v - inputs.
        return sum.plus(bitsAtZ(witness.bits()).times(Z.inverse().pow(circuit.inputs() - 1)));
    }

    /** The fingerprint of a witness that has only the constant one and these inputs. */
    public static Fr ofInputs(List<Fr> inputs) {
        Fr sum = Fr.ZERO;
        for (Fr input : inputs.reversed()) {
            sum = sum.plus(input).times(Y);
        }
        return sum.plus(Fr.ONE).times(Y);
    }

    private static Fr ofMatrix(Circuit circuit, Side side, Powers x, IntFunction<Fr> weights) {
        record Folded(List<Fr> columns, Fr ownColumnsAtZ) {}
        Map<Template, Folded> folded = new HashMap<>();
        Fr total = Fr.ZERO;
        for (Instance instance : circuit.instances()) {
            Folded block = folded.computeIfAbsent(instance.template(), template -> {
                Fr[] columns = Columns.weightedSums(template, side, x::get);
                Fr own = Fr.ZERO;
                for (int variable = columns.length - 1; variable >= template.imports(); variable--) {
                    own = own.times(Z).plus(columns[variable]);
                }
                return new Folded(List.of(columns), own);
            });
            Fr sum = block.ownColumnsAtZ().times(weights.apply(instance.firstVariable()));
            for (int slot = 0; slot < instance.template().imports(); slot++) {
                Fr column = block.columns().get(slot);
                if (!column.isZero()) {
                    sum = sum.plus(column.times(weights.apply(instance.variable(slot))));
                }
            }
            total = total.plus(sum.times(x.get(instance.firstRow())));
        }
        return total;
    }

    private static Fr fieldsOfWord(Witness witness, int word, IntFunction<Fr> weights) {
        Fr sum = Fr.ZERO;
        for (long rest = witness.circuit().fields().word(word); rest != 0; rest &= rest - 1) {
            int variable = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
            sum = sum.plus(witness.value(variable).times(weights.apply(variable)));
        }
        return sum;
    }

    private static IntFunction<Fr> variableWeights(Circuit circuit) {
        Powers y = new Powers(Y, circuit.inputs());
        Powers z = new Powers(Z, circuit.aux() + 1);
        return variable -> variable < circuit.inputs() ? y.get(variable + 1) : z.get(variable - circuit.inputs() + 1);
    }

    /** The sum of z^v over the set bits v, by Horner's rule on 16 bits at a time. */
    private static Fr bitsAtZ(MemorySegment bits) {
        Fr[] powers = Powers.first(Character.SIZE + 1, Z);
        Fr[] table = new Fr[1 << Character.SIZE];
        table[0] = Fr.ZERO;
        for (int value = 1; value < table.length; value++) {
            table[value] = table[value & (value - 1)].plus(powers[Integer.numberOfTrailingZeros(value)]);
        }
        Fr sum = Fr.ZERO;
        for (long i = bits.byteSize() / Character.BYTES - 1; i >= 0; i--) {
            sum = sum.times(powers[Character.SIZE]).plus(table[bits.getAtIndex(ValueLayout.JAVA_CHAR, i)]);
        }
        return sum;
    }
}
