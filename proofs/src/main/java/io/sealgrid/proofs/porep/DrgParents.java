package io.sealgrid.proofs.porep;

import static io.sealgrid.proofs.porep.Digests.ascii;
import static io.sealgrid.proofs.porep.Digests.littleEndian;
import static io.sealgrid.proofs.porep.Digests.sha256;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bouncycastle.crypto.engines.ChaChaEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** A node's parents in its own layer of the depth-robust graph: its predecessor, and five by bucket sampling. */
final class DrgParents {
    private static final int SAMPLED = StackedGraph.DRG_DEGREE - 1;
    private static final int SEED_BYTES = 28;
    private static final int CHACHA_ROUNDS = 8;

    private final byte[] seed;
    private final boolean predecessorLast;

    DrgParents(SealProof proof) {
        seed = sha256(ascii("Filecoin_DRSample"), proof.porepId());
        predecessorLast = proof.version() == SealProof.Version.V1;
    }

    /** Fills the first six places. */
    void write(long node, long[] parents) {
        if (node < 2) {
            Arrays.fill(parents, 0, StackedGraph.DRG_DEGREE, 0);
            return;
        }
        ByteBuffer random = randomOf(node);
        int first = predecessorLast ? 0 : 1;
        for (int i = 0; i < SAMPLED; i++) {
            parents[first + i] = sample(node, random.getLong(), random.getLong());
        }
        parents[predecessorLast ? SAMPLED : 0] = node - 1;
    }

    /** Distances count in a graph with five nodes for each of ours: first a power of two, then a distance below it. */
    private static long sample(long node, long bucketDraw, long distanceDraw) {
        long position = node * SAMPLED;
        int buckets = Long.SIZE - Long.numberOfLeadingZeros(position - 1);
        long farthest = Math.min(position, 2L << Long.remainderUnsigned(bucketDraw, buckets));
        long nearest = Math.max(2, farthest / 2);
        long distance = nearest + Long.remainderUnsigned(distanceDraw, farthest - nearest + 1);
        return (position - distance) / SAMPLED;
    }

    /** The ChaCha8 stream whose key is the seed with the node's number as its last four bytes. */
    private ByteBuffer randomOf(long node) {
        byte[] key = littleEndian(seed.clone()).putInt(SEED_BYTES, (int) node).array();
        ChaChaEngine chacha = new ChaChaEngine(CHACHA_ROUNDS);
        chacha.init(true, new ParametersWithIV(new KeyParameter(key), new byte[8]));
        byte[] stream = new byte[SAMPLED * 2 * Long.BYTES];
        chacha.processBytes(stream, 0, stream.length, stream, 0);
        return littleEndian(stream);
    }
}
