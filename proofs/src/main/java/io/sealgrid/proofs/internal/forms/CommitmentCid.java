package io.sealgrid.proofs.internal.forms;

import com.google.common.io.BaseEncoding;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.Place;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;

/** A commitment as Lotus writes it: {@code b}, then the base32 of a fixed prefix and its 32 bytes. */
public enum CommitmentCid {
    /** Version 1, fil-commitment-sealed, poseidon-bls12_381-a2-fc1, and the length, as varints. */
    SEALED("0182e20381e80220", "a sealed sector, which begins with bagboea4b5abc"),
    /** Version 1, fil-commitment-unsealed, sha2-256-trunc254-padded, and the length. */
    UNSEALED("0181e203922020", "unsealed data, which begins with baga6ea4seaq");

    private static final BaseEncoding BASE32 = BaseEncoding.base32().lowerCase().omitPadding();

    private final String prefixHex;
    private final String subject;

    CommitmentCid(String prefixHex, String subject) {
        this.prefixHex = prefixHex;
        this.subject = subject;
    }

    /** Reads {@code {"/":"CID"}}, or the bare string. */
    public Fr read(JsonCursor json) throws IOException {
        String cid = json.atObject() ? json.field("/", json::string) : json.string();
        return Place.at(json.pointer(), () -> decode(cid));
    }

    private Fr decode(String cid) {
        String text = cid.strip().toLowerCase(Locale.ROOT);
        byte[] prefix = HexFormat.of().parseHex(prefixHex);
        byte[] bytes = text.startsWith("b") && BASE32.canDecode(text.substring(1))
                ? BASE32.decode(text.substring(1))
                : new byte[0];
        if (bytes.length != prefix.length + Fr.BYTES
                || !Arrays.equals(Arrays.copyOf(bytes, prefix.length), prefix)
                || !Fr.isCanonical(bytes, prefix.length)) {
            throw new InvalidInputException("%s is not the CID of %s".formatted(Quoting.quote(cid), subject));
        }
        return Fr.fromBytes(bytes, prefix.length);
    }
}
