package io.sealgrid.proofs.r1cs;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** What goes into a gadget or comes out of it. */
public record Wires(List<Num> nums, List<Bit> bits) {
    public static final Wires NONE = new Wires(List.of(), List.of());

    public static Wires of(Num... nums) {
        return ofNums(List.of(nums));
    }

    public static Wires ofNums(List<Num> nums) {
        return new Wires(nums, List.of());
    }

    public static Wires ofBits(List<Bit> bits) {
        return new Wires(List.of(), bits);
    }

    public Num num(int index) {
        return nums.get(index);
    }

    Wires renumbered(IntUnaryOperator variables) {
        List<Num> newNums = new ArrayList<>(nums.size());
        nums.forEach(num -> newNums.add(new Num(variables.applyAsInt(num.variable()))));
        List<Bit> newBits = new ArrayList<>(bits.size());
        bits.forEach(bit -> newBits.add(new Bit(variables.applyAsInt(bit.variable()), bit.negated())));
        return new Wires(newNums, newBits);
    }
}
