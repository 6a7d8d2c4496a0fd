package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Query;
import java.util.List;

/** The five vectors of points in an SRS, in the order of the file. */
public enum Section {
    /** {@code tau^i Z(tau) / delta}, for i below the domain size less one. */
    H("h", Group.G1),
    /** {@code (beta u_i + alpha v_i + w_i) / delta}, for each auxiliary variable. */
    L("l", Group.G1),
    /** {@code u_i}, for each variable that occurs in A, inputs first. */
    A("a", Group.G1),
    /** {@code v_i}, for each variable that occurs in B, inputs first. */
    B1("b_g1", Group.G1),
    /** The same in G2. */
    B2("b_g2", Group.G2);

    /** Those whose scalars are the witness. */
    public static final List<Section> OF_WITNESS = List.of(L, A, B1, B2);

    private final String label;
    private final Group group;

    Section(String label, Group group) {
        this.label = label;
        this.group = group;
    }

    public Group group() {
        return group;
    }

    /** How a circuit's witness meets these points. */
    public Query query(Circuit circuit) {
        return switch (this) {
            case L -> circuit.l();
            case A -> circuit.a();
            case B1, B2 -> circuit.b();
            case H -> throw new IllegalArgumentException("the scalars of h are not the witness");
        };
    }

    /** bellperson's name. */
    @Override
    public String toString() {
        return label;
    }
}
