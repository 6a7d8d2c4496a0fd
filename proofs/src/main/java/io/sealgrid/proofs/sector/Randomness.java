package io.sealgrid.proofs.sector;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.Api;
import java.util.HexFormat;
import java.util.Locale;

/** 32 bytes drawn from the chain, such as a ticket or a seed. They need not be a field element. */
@Api
public record Randomness(String hex) {
    public Randomness {
        hex = hex.toLowerCase(Locale.ROOT);
        checkArgument(hex.matches("[0-9a-f]{64}"), "randomness is 32 bytes, or 64 hex digits");
    }

    public static Randomness of(byte[] bytes) {
        return new Randomness(HexFormat.of().formatHex(bytes));
    }

    public byte[] toBytes() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public String toString() {
        return hex;
    }
}
