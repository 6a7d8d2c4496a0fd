package io.sealgrid.proofs.params;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * The two files that Filecoin's trusted setup made for a circuit. The names, CIDs and digests are those in
 * {@code parameters.json} of github.com/filecoin-project/rust-fil-proofs, commit 87348a7.
 */
public record OfficialFiles(Entry params, Entry vk) {
    /**
     * One file.
     *
     * @param cid its address in IPFS
     * @param digest the first 32 hex digits of its BLAKE2b-512
     */
    public record Entry(String name, String cid, String digest) {}

    /** The one file that aggregation needs, from {@code srs-inner-product.json} of the same project. */
    public static final Entry AGGREGATION = new Entry(
            "v28-fil-inner-product-v1.srs",
            "Qmdq44DjcQnFfU3PJcdX7J49GCqcUYszr1TxMbHtAkvQ3g",
            "ae20310138f5ba81451d723f858e3797");

    private static final Map<CircuitId, OfficialFiles> TABLE = readTable();

    public static OfficialFiles of(CircuitId circuit) {
        return requireNonNull(TABLE.get(circuit));
    }

    private static Map<CircuitId, OfficialFiles> readTable() {
        try {
            return Resources.readLines(Resources.getResource(OfficialFiles.class, "official-files.txt"), UTF_8).stream()
                    .filter(line -> !line.startsWith("#"))
                    .map(Splitter.on(' ')::splitToList)
                    .collect(toUnmodifiableMap(
                            row -> CircuitId.parse(row.get(0)),
                            row -> new OfficialFiles(
                                    new Entry(row.get(1) + ".params", row.get(2), row.get(3)),
                                    new Entry(row.get(1) + ".vk", row.get(4), row.get(5)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
