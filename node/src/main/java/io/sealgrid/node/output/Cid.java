package io.sealgrid.node.output;

import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Bytes;
import io.sealgrid.proofs.field.Fr;
import java.util.HexFormat;

/** A commitment as the chain and its explorers show it. */
public final class Cid {
    private Cid() {}

    /** The codec fil-commitment-sealed, 0xf102, and the hash poseidon-bls12_381-a2-fc1, 0xb401. */
    public static String sealed(Fr commR) {
        return of("82e203" + "81e802", commR);
    }

    /** The codec fil-commitment-unsealed, 0xf101, and the hash sha2-256-trunc254-padded, 0x1012. */
    public static String unsealed(Fr commD) {
        return of("81e203" + "9220", commD);
    }

    /** Version 1, two varints, the digest's length and the digest. */
    private static String of(String varints, Fr digest) {
        byte[] cid = Bytes.concat(HexFormat.of().parseHex("01" + varints + "20"), digest.toBytes());
        return "b" + BaseEncoding.base32().lowerCase().omitPadding().encode(cid);
    }
}
