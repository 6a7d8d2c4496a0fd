package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Blst;
import java.lang.invoke.MethodHandle;

/** blst's arithmetic in Fr, by address, which has the carry instructions that Java lacks. The result comes first. */
final class ScalarArithmetic {
    private static final MethodHandle ADD = Blst.shortProcedure("blst_fr_add", 3);
    private static final MethodHandle SUBTRACT = Blst.shortProcedure("blst_fr_sub", 3);
    private static final MethodHandle MULTIPLY = Blst.shortProcedure("blst_fr_mul", 3);
    private static final MethodHandle NEGATE_IF = Blst.shortProcedure("blst_fr_cneg", 3);
    private static final MethodHandle TO_PLAIN = Blst.shortProcedure("blst_fr_from", 2);

    private ScalarArithmetic() {}

    static void add(long sum, long a, long b) {
        try {
            ADD.invokeExact(sum, a, b);
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }

    static void subtract(long difference, long a, long b) {
        try {
            SUBTRACT.invokeExact(difference, a, b);
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }

    static void negateIf(long result, long a, long flag) {
        try {
            NEGATE_IF.invokeExact(result, a, flag);
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }

    static void toPlain(long plain, long montgomery) {
        try {
            TO_PLAIN.invokeExact(plain, montgomery);
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }

    static void multiply(long product, long a, long b) {
        try {
            MULTIPLY.invokeExact(product, a, b);
        } catch (Throwable t) {
            throw Blst.failure(t);
        }
    }
}
