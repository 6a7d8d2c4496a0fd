package io.sealgrid.kernels.internal.prover;

import io.sealgrid.proofs.curve.Group;
import java.util.Set;

/** The MSMs that add in affine coordinates, where memory allows: the large ones in some groups, or, for a test, all. */
public record AffineUse(Set<Group> groups, boolean evenIfSmall) {
    public static final AffineUse NEVER = in(Set.of());
    public static final AffineUse ALWAYS = new AffineUse(Set.of(Group.values()), true);

    public static AffineUse in(Set<Group> groups) {
        return new AffineUse(groups, false);
    }

    /** In a smaller MSM, too few additions share an inversion. An addition in G2 is worth more of one. */
    static boolean isWorthwhile(Group group, long points) {
        return points >= (group == Group.G1 ? 1 << 25 : 1 << 19);
    }

    boolean covers(Group group, long points) {
        return groups.contains(group) && (evenIfSmall || isWorthwhile(group, points));
    }
}
