package io.sealgrid.proofs.field;

/** Any power of one base in one multiplication, from two tables of about the square root of the range. */
public final class Powers {
    private final int fineBits;
    private final Fr[] fine;
    private final Fr[] coarse;

    /** For exponents from 0 to {@code maxExponent}. */
    public Powers(Fr base, int maxExponent) {
        fineBits = (Integer.SIZE - Integer.numberOfLeadingZeros(maxExponent)) / 2;
        fine = first(1 << fineBits, base);
        coarse = first((maxExponent >>> fineBits) + 1, base.pow(1L << fineBits));
    }

    /** {@code 1, base, base^2, ...} */
    public static Fr[] first(int count, Fr base) {
        Fr[] powers = new Fr[count];
        Fr power = Fr.ONE;
        for (int i = 0; i < count; i++) {
            powers[i] = power;
            power = power.times(base);
        }
        return powers;
    }

    public Fr get(int exponent) {
        return coarse[exponent >>> fineBits].times(fine[exponent & (fine.length - 1)]);
    }
}
