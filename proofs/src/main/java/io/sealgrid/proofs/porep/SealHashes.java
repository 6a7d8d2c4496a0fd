package io.sealgrid.proofs.porep;

import static io.sealgrid.proofs.porep.Digests.sha256;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.PlainPoseidon;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.sector.SectorSize;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells whether a sector's assignments satisfy the PoRep circuit, by computing its hashes directly. That needs neither
 * the compiled circuit nor a witness, and hashes a node that several paths share once.
 */
public final class SealHashes {
    private static final int PARENTS = StackedGraph.DRG_DEGREE + StackedGraph.EXPANDER_DEGREE;
    private static final int HASHED_PARENTS = 37;
    private static final int LABEL_HEADER_BYTES = 64;

    /** About 15 MB. The nodes near the roots, which are the most shared, come early. */
    private static final int MAX_KEPT_HASHES = 1 << 15;

    private final SectorSize size;
    private final Map<Integer, PlainPoseidon> byArity = new ConcurrentHashMap<>();
    private final Map<List<Fr>, Fr> kept = new ConcurrentHashMap<>();

    SealHashes(SectorSize size) {
        this.size = size;
    }

    /** Runs on all processors. The witness solver can then say what the damage is. */
    public static OptionalInt firstDamagedPartition(Sector sector) {
        SealHashes hashes = new SealHashes(sector.statement().proof().size());
        List<Assignment> partitions = sector.partitions();
        return IntStream.range(0, partitions.size())
                .parallel()
                .filter(k -> !hashes.hold(partitions.get(k)))
                .findFirst();
    }

    boolean hold(Assignment partition) {
        return new Partition(partition).holds();
    }

    private Fr poseidon(List<Fr> preimage) {
        Fr hash = kept.get(preimage);
        if (hash == null) {
            hash = byArity.computeIfAbsent(preimage.size(), PlainPoseidon::new).hash(preimage);
            if (kept.size() < MAX_KEPT_HASHES) {
                kept.put(preimage, hash);
            }
        }
        return hash;
    }

    private static Fr shaOfPair(List<Fr> pair) {
        return Fr.fromDigest(sha256(pair.get(0).toBytes(), pair.get(1).toBytes()));
    }

    /** Takes the inputs and the advice in the order in which the circuit does. */
    private final class Partition {
        private final Iterator<Fr> inputs;
        private final Iterator<Fr> advice;
        private final byte[] replicaId;
        private final Fr commD;
        private final Fr commR;
        private final Fr commRLast;
        private final Fr commC;

        Partition(Assignment assignment) {
            inputs = assignment.inputs().iterator();
            advice = assignment.advice().iterator();
            replicaId = inputs.next().toBytes();
            commD = inputs.next();
            commR = inputs.next();
            commRLast = advice.next();
            commC = advice.next();
        }

        boolean holds() {
            return poseidon(List.of(commC, commRLast)).equals(commR)
                    && IntStream.range(0, size.challengesPerPartition()).allMatch(_ -> challengeHolds());
        }

        private boolean challengeHolds() {
            Fr data = advice.next();
            if (!reaches(data, commD, Collections.nCopies(size.log2Nodes(), 2), SealHashes::shaOfPair)) {
                return false;
            }
            List<List<Fr>> parents = new ArrayList<>();
            while (parents.size() < PARENTS) {
                parents.add(take(size.layers()));
                if (!reaches(poseidon(parents.getLast()), commC)) {
                    return false;
                }
            }
            Fr input = inputs.next();
            long node = input.plain().m0();
            List<Fr> labels = IntStream.rangeClosed(1, size.layers())
                    .mapToObj(layer -> label(layer, node, parents))
                    .toList();
            return Fr.ofPlainLimbs(node, 0, 0, 0).equals(input)
                    && reaches(labels.getLast().plus(data), commRLast)
                    && reaches(poseidon(labels), commC);
        }

        /** DRG parents count with the same layer, and expander parents with the one before, if there is one. */
        private Fr label(int layer, long node, List<List<Fr>> parents) {
            ByteBuffer message = ByteBuffer.allocate(LABEL_HEADER_BYTES + HASHED_PARENTS * Fr.BYTES);
            message.put(replicaId).putInt(layer).putLong(node).position(LABEL_HEADER_BYTES);
            for (int i = 0; i < HASHED_PARENTS; i++) {
                int parent = i % (layer == 1 ? StackedGraph.DRG_DEGREE : PARENTS);
                int row = parent < StackedGraph.DRG_DEGREE ? layer - 1 : layer - 2;
                message.put(parents.get(parent).get(row).toBytes());
            }
            return Fr.fromDigest(sha256(message.array()));
        }

        private boolean reaches(Fr leaf, Fr root) {
            return reaches(leaf, root, size.treeArities(), SealHashes.this::poseidon);
        }

        private boolean reaches(Fr leaf, Fr root, List<Integer> arities, Function<List<Fr>, Fr> hash) {
            Fr node = leaf;
            long place = 0;
            long stride = 1;
            for (int arity : arities) {
                int index = (int) advice.next().plain().m0() & (arity - 1);
                List<Fr> children = new ArrayList<>(take(arity - 1));
                children.add(index, node);
                node = hash.apply(children);
                place += index * stride;
                stride *= arity;
            }
            return inputs.next().equals(Fr.of(place)) && node.equals(root);
        }

        private List<Fr> take(int count) {
            return Stream.generate(advice::next).limit(count).toList();
        }
    }
}
