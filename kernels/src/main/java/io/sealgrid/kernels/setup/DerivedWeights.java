package io.sealgrid.kernels.setup;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Columns;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * What deriving a key makes of h, as exponents times delta, in closed form. With Z = tau^n - 1, the Lagrange values L_i,
 * and the power M = tau^(n-1) Z that h lacks:
 *
 * <pre>
 * basis_i = n L_i Z - M w^i
 * forC_i  = L_i (tau^n - Z / n - L_i) - M w^i (n - 1) / n^2
 * forB_i  = L_i (U - u_i) + u_i forC_i, where U is the sum of u_i L_i
 * </pre>
 *
 * A variable's point in l gains its column of B weighted by forB, less its column of C weighted by forC.
 */
final class DerivedWeights {
    private final RowShift shift;
    private final MemorySegment lagrange;
    private final Powers roots;
    private final Fr nZ;
    private final Fr lacking;
    private final Fr lackingInC;
    private final Fr constantInC;
    private final Fr shiftAtTau;

    /** All but {@link #basis} read the Lagrange values of the rows from {@code lagrange}. */
    DerivedWeights(Circuit circuit, Fr tau, MemorySegment lagrange) {
        this.lagrange = lagrange;
        shift = RowShift.of(circuit);
        roots = new Powers(Fr.rootOfUnity(circuit.log2Domain()), circuit.rows());
        long size = 1L << circuit.log2Domain();
        Fr overN = Fr.of(size).inverse();
        Fr z = tau.pow(size).minus(Fr.ONE);
        nZ = z.times(Fr.of(size));
        lacking = tau.pow(size - 1).times(z);
        lackingInC = lacking.times(Fr.of(size - 1)).times(overN).times(overN);
        constantInC = tau.pow(size).minus(z.times(overN));
        shiftAtTau = circuit.instances().parallelStream()
                .map(instance -> shift.rows(instance)
                        .mapToObj(row -> Fr.read(lagrange, row))
                        .reduce(Fr.ZERO, Fr::plus))
                .reduce(Fr.ZERO, Fr::plus);
    }

    Fr basis(int row, Fr lagrangeValue) {
        return nZ.times(lagrangeValue).minus(lacking.times(roots.get(row)));
    }

    /** For each variable of the instance's template. */
    Fr[] addedToL(Instance instance) {
        Template template = instance.template();
        Fr[] forC = new Fr[template.rows()];
        Arrays.setAll(forC, row -> forC(instance.firstRow() + row));
        Fr[] added = Columns.weightedSums(template, Side.B, row -> {
            Fr value = Fr.read(lagrange, instance.firstRow() + row);
            return shift.shifts(template, row)
                    ? value.times(shiftAtTau).minus(value).plus(forC[row])
                    : value.times(shiftAtTau);
        });
        Fr[] taken = Columns.weightedSums(template, Side.C, row -> forC[row]);
        Arrays.setAll(added, variable -> added[variable].minus(taken[variable]));
        return added;
    }

    private Fr forC(int row) {
        Fr value = Fr.read(lagrange, row);
        return value.times(constantInC.minus(value)).minus(lackingInC.times(roots.get(row)));
    }
}
