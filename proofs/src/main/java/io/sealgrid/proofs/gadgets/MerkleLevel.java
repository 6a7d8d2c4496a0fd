package io.sealgrid.proofs.gadgets;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Gadget;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Register;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One level of a Merkle path. It takes a node, and from the advice its index and siblings; it gives all the children in
 * order, and the bits of the index.
 */
record MerkleLevel(int arity) implements Gadget {
    MerkleLevel {
        checkArgument(arity == 2 || arity == 8, "Filecoin has no tree of arity %s", arity);
    }

    @Override
    public Wires define(TemplateBuilder template, Wires arguments) {
        List<Bit> bits = Gates.allocate(template, template.adviceWord(), Integer.numberOfTrailingZeros(arity));
        List<Num> siblings =
                Stream.generate(template::adviceNum).limit(arity - 1).toList();
        return new Wires(insert(template, arguments.num(0), bits, siblings), bits);
    }

    /** A level whose index the circuit already has. It takes the node, its siblings and the bits of the index. */
    record Indexed() implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return Wires.ofNums(insert(
                    template,
                    in.num(0),
                    in.bits(),
                    in.nums().subList(1, in.nums().size())));
        }
    }

    private static List<Num> insert(TemplateBuilder template, Num node, List<Bit> bits, List<Num> siblings) {
        int arity = siblings.size() + 1;
        if (arity == 2) {
            Num left = template.pick(bits.getFirst(), siblings.getFirst(), node);
            return List.of(left, template.pick(bits.getFirst(), node, siblings.getFirst()));
        }

        Register index = template.gather(bits);
        Register quarter = template.compute(frame -> 1L << (frame.get(index) & 3));
        Bit first = Gates.and(template, bits.get(0).not(), bits.get(1).not(), quarter.bit(0));
        Bit last = Gates.and(template, bits.get(0), bits.get(1), quarter.bit(3));
        List<Num> children = new ArrayList<>();
        for (int place = 0; place < arity; place++) {
            // A place holds the sibling of its own number while the node is further right, and else the one before.
            Num before = siblings.get(Math.max(place - 1, 0));
            Num own = siblings.get(Math.min(place, arity - 2));
            Num ifInThisHalf = switch (place % 4) {
                case 0 -> template.pick(first, node, own);
                case 1 -> template.pick(bits.get(1), own, template.pick(bits.get(0), node, before));
                case 2 -> template.pick(bits.get(1), template.pick(bits.get(0), own, node), before);
                default -> template.pick(last, node, before);
            };
            children.add(
                    place < 4
                            ? template.pick(bits.get(2), own, ifInThisHalf)
                            : template.pick(bits.get(2), ifInThisHalf, before));
        }
        return children;
    }
}
