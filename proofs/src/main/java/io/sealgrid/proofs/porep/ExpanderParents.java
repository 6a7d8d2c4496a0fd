package io.sealgrid.proofs.porep;

import static io.sealgrid.proofs.porep.Digests.ascii;
import static io.sealgrid.proofs.porep.Digests.littleEndian;
import static io.sealgrid.proofs.porep.Digests.sha256;
import static io.sealgrid.proofs.porep.StackedGraph.DRG_DEGREE;
import static io.sealgrid.proofs.porep.StackedGraph.EXPANDER_DEGREE;

import java.nio.ByteBuffer;
import org.bouncycastle.crypto.digests.Blake2bDigest;

/** A node's parents in the layer before. A Feistel permutation of all edges pairs each edge's two ends. */
final class ExpanderParents {
    private static final int ROUNDS = 3;

    private final long[] keys = new long[ROUNDS];
    private final long edges;
    private final int halfBits;
    private final long edgeMask;

    /**
     * Each round's function plus one, or 0 until it is first needed: 1.5 MB at full size. The largest batch asks for each
     * value 18 times. Threads that race write the same number.
     */
    private final int[][] known;

    ExpanderParents(SealProof proof) {
        littleEndian(sha256(ascii("Filecoin_Feistel"), proof.porepId()))
                .asLongBuffer()
                .get(keys);
        edges = proof.size().nodes() * EXPANDER_DEGREE;
        halfBits = Math.ceilDiv(Long.numberOfTrailingZeros(edges), 2);
        known = new int[ROUNDS][1 << halfBits];
        // V1 cuts the edge to 32 bits before dividing, so its 32 and 64 GiB parents all lie in the first 2^29 nodes.
        edgeMask = proof.version() == SealProof.Version.V1 ? 0xffff_ffffL : -1L;
    }

    /** Fills the eight places after the DRG parents. */
    void write(long node, long[] parents) {
        for (int i = 0; i < EXPANDER_DEGREE; i++) {
            long edge = node * EXPANDER_DEGREE + i;
            // The network permutes an even number of bits, which may be one too many: walk the cycle back into range.
            do {
                edge = encipher(edge);
            } while (edge >= edges);
            parents[DRG_DEGREE + i] = (edge & edgeMask) / EXPANDER_DEGREE;
        }
    }

    private long encipher(long edge) {
        int left = (int) (edge >>> halfBits);
        int right = (int) edge & halfMask();
        for (int round = 0; round < ROUNDS; round++) {
            int mixed = left ^ roundFunction(round, right);
            left = right;
            right = mixed;
        }
        return (long) left << halfBits | right;
    }

    private int roundFunction(int round, int half) {
        int value = known[round][half];
        if (value == 0) {
            Blake2bDigest blake = new Blake2bDigest();
            ByteBuffer block = ByteBuffer.allocate(blake.getDigestSize());
            blake.update(block.putLong(half).putLong(keys[round]).array(), 0, 2 * Long.BYTES);
            blake.doFinal(block.array(), 0);
            value = ((int) block.getLong(0) & halfMask()) + 1;
            known[round][half] = value;
        }
        return value - 1;
    }

    private int halfMask() {
        return (1 << halfBits) - 1;
    }
}
