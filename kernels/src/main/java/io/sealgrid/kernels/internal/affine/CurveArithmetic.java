package io.sealgrid.kernels.internal.affine;

import static io.sealgrid.proofs.curve.Blst.shortProcedure;

import io.sealgrid.proofs.curve.Blst;
import io.sealgrid.proofs.curve.Group;
import java.lang.invoke.MethodHandle;

/**
 * blst's arithmetic on the coordinates and points of one group, by address. The result comes first, and may be an
 * operand too. The JIT turns a constant handle into a plain call, hence a constant for each group.
 */
public final class CurveArithmetic {
    private static final MethodHandle G1_ADD = shortProcedure("blst_fp_add", 3);
    private static final MethodHandle G2_ADD = shortProcedure("blst_fp2_add", 3);
    private static final MethodHandle G1_SUBTRACT = shortProcedure("blst_fp_sub", 3);
    private static final MethodHandle G2_SUBTRACT = shortProcedure("blst_fp2_sub", 3);
    private static final MethodHandle G1_MULTIPLY = shortProcedure("blst_fp_mul", 3);
    private static final MethodHandle G2_MULTIPLY = shortProcedure("blst_fp2_mul", 3);
    private static final MethodHandle G1_SQUARE = shortProcedure("blst_fp_sqr", 2);
    private static final MethodHandle G2_SQUARE = shortProcedure("blst_fp2_sqr", 2);
    private static final MethodHandle G1_TRIPLE = shortProcedure("blst_fp_mul_by_3", 2);
    private static final MethodHandle G2_TRIPLE = shortProcedure("blst_fp2_mul_by_3", 2);
    private static final MethodHandle G1_INVERT = shortProcedure("blst_fp_eucl_inverse", 2);
    private static final MethodHandle G2_INVERT = shortProcedure("blst_fp2_eucl_inverse", 2);
    private static final MethodHandle G1_NEGATE_IF = shortProcedure("blst_fp_cneg", 3);
    private static final MethodHandle G2_NEGATE_IF = shortProcedure("blst_fp2_cneg", 3);
    private static final MethodHandle G1_ADD_JACOBIAN = shortProcedure("blst_p1_add_or_double", 3);
    private static final MethodHandle G2_ADD_JACOBIAN = shortProcedure("blst_p2_add_or_double", 3);
    private static final MethodHandle G1_ADD_AFFINE = shortProcedure("blst_p1_add_or_double_affine", 3);
    private static final MethodHandle G2_ADD_AFFINE = shortProcedure("blst_p2_add_or_double_affine", 3);

    private final boolean g1;

    public CurveArithmetic(Group group) {
        g1 = group == Group.G1;
    }

    public void add(long sum, long a, long b) {
        call(G1_ADD, G2_ADD, sum, a, b);
    }

    public void subtract(long difference, long a, long b) {
        call(G1_SUBTRACT, G2_SUBTRACT, difference, a, b);
    }

    public void multiply(long product, long a, long b) {
        call(G1_MULTIPLY, G2_MULTIPLY, product, a, b);
    }

    public void square(long square, long a) {
        call(G1_SQUARE, G2_SQUARE, square, a);
    }

    public void triple(long triple, long a) {
        call(G1_TRIPLE, G2_TRIPLE, triple, a);
    }

    public void invert(long inverse, long a) {
        call(G1_INVERT, G2_INVERT, inverse, a);
    }

    public void negateIf(long result, long a, long flag) {
        call(G1_NEGATE_IF, G2_NEGATE_IF, result, a, flag);
    }

    public void addJacobian(long sum, long jacobian, long otherJacobian) {
        call(G1_ADD_JACOBIAN, G2_ADD_JACOBIAN, sum, jacobian, otherJacobian);
    }

    public void addAffine(long sum, long jacobian, long affine) {
        call(G1_ADD_AFFINE, G2_ADD_AFFINE, sum, jacobian, affine);
    }

    private void call(MethodHandle inG1, MethodHandle inG2, long result, long a) {
        try {
            if (g1) {
                inG1.invokeExact(result, a);
            } else {
                inG2.invokeExact(result, a);
            }
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }

    private void call(MethodHandle inG1, MethodHandle inG2, long result, long a, long b) {
        try {
            if (g1) {
                inG1.invokeExact(result, a, b);
            } else {
                inG2.invokeExact(result, a, b);
            }
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }
}
