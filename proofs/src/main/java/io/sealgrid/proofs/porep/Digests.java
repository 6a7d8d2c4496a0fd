package io.sealgrid.proofs.porep;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Byte-level helpers of the derivations in this package. */
final class Digests {
    private Digests() {}

    /** The SHA-256 of the parts, joined. */
    static byte[] sha256(byte[]... parts) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (byte[] part : parts) {
            hasher.putBytes(part);
        }
        return hasher.hash().asBytes();
    }

    static byte[] ascii(String tag) {
        return tag.getBytes(US_ASCII);
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
