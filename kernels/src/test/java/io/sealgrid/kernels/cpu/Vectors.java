package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Native vectors for tests. They are small and never freed, so that no address can dangle. */
final class Vectors {
    private Vectors() {}

    /** Half random, half the values at which carries and windows go wrong. */
    static List<Fr> awkwardScalars(int size, RandomGenerator random) {
        return Stream.generate(() -> switch (random.nextInt(6)) {
                    case 0 -> Fr.of(random.nextInt(-2, 3));
                    case 1 -> Fr.of(BigInteger.ONE.shiftLeft(random.nextInt(Fr.BITS)));
                    case 2 ->
                        Fr.of(BigInteger.ONE.shiftLeft(random.nextInt(Fr.BITS))).minus(Fr.ONE);
                    default -> Fr.random(random);
                })
                .limit(size)
                .toList();
    }

    static MemorySegment ofScalars(List<Fr> scalars) {
        return inSlots(scalars, Fr.BYTES);
    }

    /** Each scalar at the start of a slot that is otherwise full of rubbish. */
    static MemorySegment inSlots(List<Fr> scalars, int slotBytes) {
        MemorySegment vector = Arena.global().allocate((long) scalars.size() * slotBytes, Long.BYTES);
        vector.fill((byte) 0xa5);
        for (int i = 0; i < scalars.size(); i++) {
            scalars.get(i).write(vector.asSlice((long) i * slotBytes), 0);
        }
        return vector;
    }

    /** The multiples of the generator, by one library call for each distinct exponent. */
    static MemorySegment ofPoints(Group group, List<Fr> exponents) {
        int size = group.affineBytes();
        MemorySegment vector = Arena.global().allocate((long) exponents.size() * size, Long.BYTES);
        Map<Fr, Integer> firstUse = new HashMap<>();
        for (int i = 0; i < exponents.size(); i++) {
            Integer earlier = firstUse.putIfAbsent(exponents.get(i), i);
            if (earlier == null) {
                group.generator().times(exponents.get(i)).writeAffine(vector, i);
            } else {
                MemorySegment.copy(vector, (long) earlier * size, vector, (long) i * size, size);
            }
        }
        return vector;
    }

    static List<Fr> toScalars(MemorySegment vector) {
        return LongStream.range(0, vector.byteSize() / Fr.BYTES)
                .mapToObj(i -> Fr.read(vector, i))
                .toList();
    }
}
