package io.sealgrid.proofs.aggregate;

import com.google.common.collect.Lists;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.PackedElements;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.internal.pairing.Vectors;
import io.sealgrid.proofs.internal.snarkpack.AggregateFormat;
import io.sealgrid.proofs.internal.snarkpack.Groth16Sum;
import io.sealgrid.proofs.porep.SealStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Decodes and verifies every proof of a batch before it is folded, since an aggregate cannot tell which was bad. */
final class BatchCheck {
    /** Sectors are verified in groups of about so many proofs, and one by one only if their group fails. */
    private static final int PROOFS_A_GROUP = 128;

    private final Groth16Sum equation;
    private final NavigableMap<Long, String> faults = new ConcurrentSkipListMap<>(Long::compareUnsigned);

    /** The partitions of the whole batch, in order. */
    record Checked(List<Proof> proofs, List<List<Fr>> inputs) {}

    private record Decoded(long number, List<Proof> proofs, List<List<Fr>> inputs) {}

    private BatchCheck(Groth16Sum equation) {
        this.equation = equation;
    }

    /**
     * Checks the whole batch.
     *
     * @throws BadProofsException after all sectors have been checked
     */
    static Checked run(SealBatch batch, Groth16Sum equation, Vectors vectors, LongConsumer sectorsDone) {
        BatchCheck check = new BatchCheck(equation);
        List<List<Integer>> groups = Lists.partition(
                IntStream.range(0, batch.sectors().size()).boxed().toList(),
                Math.max(1, PROOFS_A_GROUP / batch.sealProof().partitions()));
        List<List<Decoded>> decoded = vectors.generate(groups.size(), k -> {
            List<Decoded> group = check.group(batch, groups.get(k));
            sectorsDone.accept(groups.get(k).size());
            return group;
        });
        if (!check.faults.isEmpty()) {
            throw new BadProofsException(check.faults, batch.sectors().size());
        }
        List<Decoded> all = joined(decoded, group -> group);
        return new Checked(joined(all, Decoded::proofs), joined(all, Decoded::inputs));
    }

    /** Those of each partition. Packed, since a full batch has 2.7 million. */
    static List<List<Fr>> publicInputs(SealStatement sector) {
        return IntStream.range(0, sector.proof().partitions())
                .<List<Fr>>mapToObj(partition -> PackedElements.copyOf(sector.publicInputs(partition)))
                .toList();
    }

    static <T, R> List<R> joined(List<T> items, Function<T, List<R>> part) {
        return items.stream().map(part).flatMap(List::stream).toList();
    }

    private List<Decoded> group(SealBatch batch, List<Integer> places) {
        List<Decoded> group = new ArrayList<>();
        for (int place : places) {
            SealStatement sector = batch.sectors().get(place);
            try {
                List<Proof> proofs =
                        decode(batch.proofs().get(place), sector.proof().partitions());
                group.add(new Decoded(sector.sector(), proofs, publicInputs(sector)));
            } catch (InvalidInputException e) {
                faults.put(sector.sector(), String.valueOf(e.getMessage()));
            }
        }
        if (!group.isEmpty() && !verify(group)) {
            group.stream()
                    .filter(sector -> !verify(List.of(sector)))
                    .forEach(sector -> faults.put(sector.number(), "the proof does not verify"));
        }
        return group;
    }

    private boolean verify(List<Decoded> sectors) {
        return equation.allVerify(joined(sectors, Decoded::proofs), joined(sectors, Decoded::inputs));
    }

    private static List<Proof> decode(byte[] bytes, int partitions) {
        if (bytes.length == AggregateFormat.bytes(partitions)) {
            throw new InvalidInputException(
                    "the proof is an aggregate already, but a batch needs the partition proofs");
        } else if (bytes.length != partitions * Proof.BYTES) {
            throw new InvalidInputException(
                    "the proof has %d bytes, not %d".formatted(bytes.length, partitions * Proof.BYTES));
        }
        return IntStream.range(0, partitions)
                .mapToObj(k -> Proof.fromBytes(Arrays.copyOfRange(bytes, k * Proof.BYTES, (k + 1) * Proof.BYTES)))
                .toList();
    }
}
