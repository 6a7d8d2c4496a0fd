package io.sealgrid.proofs.input;

/** What a job may cost before it is refused. docs/formats.md states these. */
final class Limits {
    /** Of a file, and of its content once decompressed. The largest real job, a non-interactive one, has 660 MB. */
    static final long BYTES = 2L << 30;

    /** That job has about 150 million numbers, keys and brackets. */
    static final long JSON_TOKENS = 250_000_000;

    static final int JSON_DEPTH = 64;
    static final int KEYS_IN_AN_OBJECT = 1000;

    /** Of a key, a number or a string that is read. Base64 and the strings of unknown keys are streamed. */
    static final int TEXT_CHARS = 1000;

    /** Enough for {@code xz -9}, whose dictionary has 64 MiB. */
    static final int XZ_MEMORY_KIB = 66 << 10;

    static final int PARTITIONS = 126;

    /** Of any list inside one challenge. The longest is a label's 37 parents. */
    static final int LIST_ITEMS = 40;

    /** Of the vanilla proofs in one request, once decoded: the largest message that Curio sends. */
    static final int REQUEST_BYTES = 256 << 20;

    /** More than fit those bytes, at full size. */
    static final int VANILLA_PROOFS = 20_000;

    private Limits() {}
}
