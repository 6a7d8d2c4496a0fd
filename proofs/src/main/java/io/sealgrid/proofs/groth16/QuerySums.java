package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.curve.Point;
import java.util.List;
import java.util.function.Function;

/**
 * What a device computes for one proof: for each section of the {@link Srs}, the sum of its points times their scalars.
 * None is blinded. One that the {@link Blinding} does not need is left as the identity.
 *
 * @param h weighted by the coefficients of the quotient (AB - C)/Z
 * @param l weighted by the auxiliary variables
 * @param a weighted by the variables that occur in A, inputs included
 * @param b1 weighted by the variables that occur in B, inputs included
 * @param b2 the same in G2
 */
public record QuerySums(Point h, Point l, Point a, Point b1, Point b2) {
    /** Takes the sum over each of the {@link Blinding#witnessSections}, and over no other. */
    public static QuerySums of(Point h, List<Section> sections, Function<Section, Point> sum) {
        Function<Section, Point> ifNeeded = section -> sections.contains(section)
                ? sum.apply(section)
                : section.group().identity();
        return new QuerySums(
                h,
                ifNeeded.apply(Section.L),
                ifNeeded.apply(Section.A),
                ifNeeded.apply(Section.B1),
                ifNeeded.apply(Section.B2));
    }
}
