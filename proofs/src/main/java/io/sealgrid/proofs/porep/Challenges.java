package io.sealgrid.proofs.porep;

import static io.sealgrid.proofs.porep.Digests.ascii;
import static io.sealgrid.proofs.porep.Digests.littleEndian;
import static io.sealgrid.proofs.porep.Digests.sha256;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.sector.Randomness;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** The nodes that a sector must open. Positions run on through all partitions. */
@FunctionalInterface
interface Challenges {
    int DRAW_BYTES = 32;
    int MAX_SYNTHETIC = 1 << 18;

    long node(int position);

    static Challenges interactive(long nodes, Fr replicaId, Randomness seed) {
        return position -> toNode(sha256(replicaId.toBytes(), seed.toBytes(), bytesOf(position)), nodes);
    }

    /** The sector's own commitment takes the place of the chain's seed. */
    static Challenges nonInteractive(long nodes, Fr replicaId, Fr commR) {
        byte[] tag = ascii("filecoin.io|PoRep|1|NonInteractive|1");
        return position -> toNode(sha256(tag, replicaId.toBytes(), commR.toBytes(), bytesOf(position)), nodes);
    }

    /** The seed picks among {@link #syntheticPool}, which was opened before the seed was known. */
    static Challenges synthetic(long nodes, Fr replicaId, Fr commR, Randomness seed) {
        return synthetic(syntheticPool(nodes, replicaId, commR), Math.min(nodes, MAX_SYNTHETIC), replicaId, seed);
    }

    static Challenges synthetic(Challenges pool, long poolSize, Fr replicaId, Randomness seed) {
        byte[] key = syntheticKey("Selection", replicaId, seed.toBytes());
        return position -> {
            int draw = littleEndian(streamItem(key, position, Integer.BYTES)).getInt();
            return pool.node((int) (Integer.toUnsignedLong(draw) % poolSize));
        };
    }

    static Challenges syntheticPool(long nodes, Fr replicaId, Fr commR) {
        byte[] key = syntheticKey("Generation", replicaId, commR.toBytes());
        return position -> toNode(streamItem(key, position, DRAW_BYTES), nodes);
    }

    /** 1 + draw mod (nodes - 1) for a little-endian draw: node 0 has no parents, so it is never challenged. */
    private static long toNode(byte[] draw, long nodes) {
        long remainder = 0;
        for (int i = draw.length - 1; i >= 0; i--) {
            remainder = (remainder << Byte.SIZE | Byte.toUnsignedLong(draw[i])) % (nodes - 1);
        }
        return remainder + 1;
    }

    private static byte[] bytesOf(int position) {
        return littleEndian(new byte[Integer.BYTES]).putInt(position).array();
    }

    private static byte[] syntheticKey(String purpose, Fr replicaId, byte[] salt) {
        byte[] key = new byte[32];
        Blake2bDigest blake =
                new Blake2bDigest(ascii("filecoin.io|PoRep|1|Synthetic|1|" + purpose), key.length, null, null);
        blake.update(replicaId.toBytes(), 0, Fr.BYTES);
        blake.update(salt, 0, salt.length);
        blake.doFinal(key, 0);
        return key;
    }

    /** One item of a ChaCha20 stream that is cut into items of equal size. */
    private static byte[] streamItem(byte[] key, int position, int itemBytes) {
        ChaCha7539Engine chacha = new ChaCha7539Engine();
        chacha.init(true, new ParametersWithIV(new KeyParameter(key), ascii("synth-porep\0")));
        chacha.seekTo((long) position * itemBytes);
        byte[] item = new byte[itemBytes];
        chacha.processBytes(item, 0, itemBytes, item, 0);
        return item;
    }
}
