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

    ExpanderParents(SealProof proof) {
        littleEndian(sha256(ascii("Filecoin_Feistel"), proof.porepId()))
                .asLongBuffer()
                .get(keys);
        edges = proof.size().nodes() * EXPANDER_DEGREE;
        halfBits = Math.ceilDiv(Long.numberOfTrailingZeros(edges), 2);
        // V1 cuts the edge to 32 bits before dividing, so its 32 and 64 GiB parents all lie in the first 2^29 nodes.
        edgeMask = proof.version() == SealProof.Version.V1 ? 0xffff_ffffL : -1L;
    }

    /** Fills the eight places after the DRG parents. */
    void write(long node, long[] parents) {
        Blake2bDigest blake = new Blake2bDigest();
        for (int i = 0; i < EXPANDER_DEGREE; i++) {
            long edge = node * EXPANDER_DEGREE + i;
            // The network permutes an even number of bits, which may be one too many: walk the cycle back into range.
            do {
                edge = encipher(edge, blake);
            } while (edge >= edges);
            parents[DRG_DEGREE + i] = (edge & edgeMask) / EXPANDER_DEGREE;
        }
    }

    private long encipher(long edge, Blake2bDigest blake) {
        long halfMask = (1L << halfBits) - 1;
        long left = edge >>> halfBits;
        long right = edge & halfMask;
        ByteBuffer block = ByteBuffer.allocate(blake.getDigestSize());
        for (long key : keys) {
            blake.update(block.putLong(0, right).putLong(Long.BYTES, key).array(), 0, 2 * Long.BYTES);
            blake.doFinal(block.array(), 0);
            long mixed = left ^ (block.getLong(0) & halfMask);
            left = right;
            right = mixed;
        }
        return left << halfBits | right;
    }
}
