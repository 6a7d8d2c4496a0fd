package io.sealgrid.proofs.params;

import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.sector.SectorSize;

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

    public static OfficialFiles of(CircuitId circuit) {
        return switch (circuit.kind()) {
            case POREP -> porep(circuit.size());
        };
    }

    private static OfficialFiles porep(SectorSize size) {
        return switch (size) {
            case KIB_2 ->
                named(
                        porepName("8-0-0", "032d3138d22506ec0082ed72b2dcba18df18477904e35bafee82b3793b06832f"),
                        "QmWceMgnWYLopMuM4AoGMvGEau7tNe5UK83XFjH5V9B17h",
                        "434fb1338ecfaf0f59256f30dde4968f",
                        "QmamahpFCstMUqHi2qGtVoDnRrsXhid86qsfvoyCTKJqHr",
                        "dc1ade9929ade1708238f155343044ac");
            case MIB_8 ->
                named(
                        porepName("8-0-0", "ecd683648512ab1765faa2a5f14bab48f676e633467f0aa8aad4b55dcb0652bb"),
                        "QmPXAPPuQtuQz7Zz3MHMAMEtsYwqM1o9H1csPLeiMUQwZH",
                        "09e612e4eeb7a0eb95679a88404f960c",
                        "QmYCuipFyvVW1GojdMrjK1JnMobXtT4zRCZs1CGxjizs99",
                        "b687beb9adbd9dabe265a7e3620813e4");
            case MIB_512 ->
                named(
                        porepName("8-0-0", "6babf46ce344ae495d558e7770a585b2382d54f225af8ed0397b8be7c3fcd472"),
                        "QmYBpTt7LWNAWr1JXThV5VxX7wsQFLd1PHrGYVbrU1EZjC",
                        "6c77597eb91ab936c1cef4cf19eba1b3",
                        "QmWionkqH2B6TXivzBSQeSyBxojaiAFbzhjtwYRrfwd8nH",
                        "065179da19fbe515507267677f02823e");
            case GIB_32 ->
                named(
                        porepName("8-8-0", "82a357d2f2ca81dc61bb45f4a762807aedee1b0a53fd6c4e77b46a01bfef7820"),
                        "QmengpM684XLQfG8754ToonszgEg2bQeAGUan5uXTHUQzJ",
                        "6a388072a518cf46ebd661f5cc46900a",
                        "Qmf93EMrADXAK6CyiSfE8xx45fkMfR3uzKEPCvZC1n2kzb",
                        "0c7b4aac1c40fdb7eb82bc355b41addf");
            case GIB_64 ->
                named(
                        porepName("8-8-2", "96f1b4a04c5c51e4759bbf224bbc2ef5a42c7100f16ec0637123f16a845ddfb2"),
                        "QmS7ye6Ri2MfFzCkcUJ7FQ6zxDKuJ6J6B8k5PN7wzSR9sX",
                        "1801f8a6e1b00bceb00cc27314bb5ce3",
                        "QmehSmC6BhrgRZakPDta2ewoH9nosNzdjCqQRXsNFNUkLN",
                        "a89884252c04c298d0b3c81bfd884164");
        };
    }

    private static String porepName(String treeShape, String hash) {
        return "v28-stacked-proof-of-replication-merkletree-poseidon_hasher-" + treeShape + "-sha256_hasher-" + hash;
    }

    private static OfficialFiles named(
            String stem, String paramsCid, String paramsDigest, String vkCid, String vkDigest) {
        return new OfficialFiles(
                new Entry(stem + ".params", paramsCid, paramsDigest), new Entry(stem + ".vk", vkCid, vkDigest));
    }
}
