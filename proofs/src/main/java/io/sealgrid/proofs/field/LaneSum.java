package io.sealgrid.proofs.field;

import static com.google.common.base.Preconditions.checkState;
import static io.sealgrid.proofs.field.FrLanes.LIMBS;
import static io.sealgrid.proofs.field.FrLanes.LIMB_BITS;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * The same sum of products in every lane of {@link FrLanes}, reduced once at the end. Not thread-safe.
 *
 * <p>Every loop over the lanes is straight and has a method of its own, so that the JIT turns it into vector
 * instructions. Doubles are exact below 2^53: a term adds at most 12 × 2^22 × 2^21 to a column, and the multiple of r
 * that is taken off at the end as much again, which leaves room for {@link #MAX_TERMS}.
 */
public final class LaneSum {
    public static final int MAX_TERMS = 32;

    private static final double BASE = 1 << LIMB_BITS;
    private static final double[] MODULUS = LaneConstant.balanced(Fr.MODULUS);
    private static final double TOP_LIMB_OVER_MODULUS =
            Math.scalb(1 / Fr.MODULUS.doubleValue(), (LIMBS - 1) * LIMB_BITS);

    /** A product of Montgomery forms must be divided by 2^256. For its upper half, 2^264 and up, that is a shift. */
    private static final LaneConstant LOWER_HALF =
            new LaneConstant(Fr.of(2).pow(256).inverse());

    private static final double UPPER_HALF = 1 << (LIMBS * LIMB_BITS - 256);

    private final double[][] columns;
    private final double[][] wide;
    private final double[] zeros;
    private final double[] quotients;
    private final double[] carries;
    private final FrLanes constant = new FrLanes(1);
    private int terms;

    public LaneSum(int lanes) {
        columns = new double[LIMBS][lanes];
        wide = new double[2 * LIMBS][lanes];
        zeros = new double[lanes];
        quotients = new double[lanes];
        carries = new double[lanes];
    }

    /** Without the CPU's fused multiply-add, which a virtual machine can hide, {@link Math#fma} uses BigDecimal. */
    public static boolean isFast() {
        return Boolean.parseBoolean(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("UseFMA")
                .getValue());
    }

    /** Starts a sum, with this in every lane. */
    public void begin(Fr value) {
        constant.set(0, value);
        for (int k = 0; k < LIMBS; k++) {
            Arrays.fill(columns[k], constant.limbs[k][0]);
        }
        terms = 0;
    }

    public void add(LaneConstant factor, FrLanes value) {
        addTerm(factor, value.limbs);
    }

    public void add(FrLanes left, FrLanes right) {
        double[][] a = left.limbs;
        double[][] b = right.limbs;
        Arrays.fill(carries, 0);
        for (int k = 0; k < 2 * LIMBS; k++) {
            Arrays.fill(wide[k], 0);
            for (int i = Math.max(0, k - LIMBS + 1); i <= Math.min(k, LIMBS - 1); i += 3) {
                addThree(
                        wide[k],
                        a[i],
                        b[k - i],
                        limb(a, i + 1),
                        limb(b, k - i - 1),
                        limb(a, i + 2),
                        limb(b, k - i - 2));
            }
            reduce(wide[k], zeros, 0, carries, wide[k]);
        }
        addTerm(LOWER_HALF, wide);
        for (int k = 0; k < LIMBS; k++) {
            addScaled(columns[k], UPPER_HALF, wide[LIMBS + k]);
        }
    }

    /** Ends the sum. The result lies between -r and r. */
    public void take(FrLanes result) {
        estimate(quotients, columns[LIMBS - 1], columns[LIMBS - 2]);
        Arrays.fill(carries, 0);
        for (int k = 0; k < LIMBS; k++) {
            reduce(columns[k], quotients, MODULUS[k], carries, result.limbs[k]);
        }
    }

    private void addTerm(LaneConstant factor, double[][] limbs) {
        checkState(++terms <= MAX_TERMS, "a longer sum would not be exact");
        for (int first = 0; first < LIMBS; first += 4) {
            for (int k = 0; k < LIMBS; k++) {
                addFour(columns[k], factor.matrix[k], limbs, first);
            }
        }
    }

    private double[] limb(double[][] limbs, int i) {
        return i >= 0 && i < LIMBS ? limbs[i] : zeros;
    }

    private static void addScaled(double[] sums, double factor, double[] values) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] = Math.fma(factor, values[i], sums[i]);
        }
    }

    private static void addThree(
            double[] sums, double[] a0, double[] b0, double[] a1, double[] b1, double[] a2, double[] b2) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] = Math.fma(a0[i], b0[i], Math.fma(a1[i], b1[i], Math.fma(a2[i], b2[i], sums[i])));
        }
    }

    /** With more than four limbs the loop would pass the JIT's limit for unrolling, and stay scalar. */
    private static void addFour(double[] sums, double[] factors, double[][] limbs, int first) {
        double c0 = factors[first];
        double c1 = factors[first + 1];
        double c2 = factors[first + 2];
        double c3 = factors[first + 3];
        double[] v0 = limbs[first];
        double[] v1 = limbs[first + 1];
        double[] v2 = limbs[first + 2];
        double[] v3 = limbs[first + 3];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = Math.fma(c0, v0[i], Math.fma(c1, v1[i], Math.fma(c2, v2[i], Math.fma(c3, v3[i], sums[i]))));
        }
    }

    /** The columns below these two are worth less than r / 16. */
    private static void estimate(double[] quotients, double[] top, double[] next) {
        for (int i = 0; i < quotients.length; i++) {
            quotients[i] = Math.rint(Math.fma(next[i], 1 / BASE, top[i]) * TOP_LIMB_OVER_MODULUS);
        }
    }

    /** Makes a limb of a column, less the quotient times a limb of r, and carries the rest. */
    private static void reduce(
            double[] column, double[] quotients, double modulusLimb, double[] carries, double[] limb) {
        for (int i = 0; i < column.length; i++) {
            double total = Math.fma(quotients[i], -modulusLimb, column[i] + carries[i]);
            double high = Math.rint(total * (1 / BASE));
            limb[i] = Math.fma(high, -BASE, total);
            carries[i] = high;
        }
    }
}
