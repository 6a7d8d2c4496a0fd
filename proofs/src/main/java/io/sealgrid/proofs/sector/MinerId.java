package io.sealgrid.proofs.sector;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The actor id of a storage provider: 1000 in {@code f01000}. */
@Api
public record MinerId(long number) {
    /** The miner of lotus-bench, whose files name none. */
    public static final MinerId DEFAULT = new MinerId(1000);

    private static final int PROVER_ID_BYTES = 32;
    private static final int MAX_VARINT_BYTES = 9;
    private static final Pattern FORM = Pattern.compile("(?:[fFtT]0)?([0-9]{1,19})");

    public MinerId {
        if (number < 0) {
            throw new InvalidInputException("a miner id must be from 0 to 2^63 - 1");
        }
    }

    /** Reads {@code 1000}, {@code f01000} or {@code t01000}. */
    public static MinerId parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new InvalidInputException(Quoting.quote(text) + " is not a miner id: write 1000, f01000 or t01000");
        }
        return new MinerId(Long.parseUnsignedLong(form.group(1)));
    }

    /** The inverse of {@link #proverId}. */
    public static MinerId fromProverId(byte[] proverId) {
        long number = 0;
        for (int i = 0; i < Math.min(MAX_VARINT_BYTES, proverId.length); i++) {
            number |= (proverId[i] & 0x7fL) << (7 * i);
        }
        MinerId miner = new MinerId(number);
        if (!Arrays.equals(miner.proverId(), proverId)) {
            throw new InvalidInputException("the prover id %s is not that of a miner"
                    .formatted(HexFormat.of().formatHex(proverId)));
        }
        return miner;
    }

    /** The 32 bytes that stand for this miner in proofs: its number in LEB128, then zeros. */
    public byte[] proverId() {
        byte[] id = new byte[PROVER_ID_BYTES];
        int at = 0;
        for (long rest = number; rest != 0; rest >>>= 7) {
            id[at++] = (byte) (rest < 0x80 ? rest : rest | 0x80);
        }
        return id;
    }

    /** Such as {@code f01000}. */
    @Override
    public String toString() {
        return "f0" + number;
    }
}
