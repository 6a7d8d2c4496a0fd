package io.sealgrid.proofs.internal.codec;

/** What a job may cost before it is refused. docs/formats.md states these. */
public final class Limits {
    /** Of a file, and of its content once decompressed. The largest real job, a non-interactive one, has 650 MB. */
    public static final long BYTES = 2L << 30;

    /** That job has about 143 million numbers, keys and brackets. */
    public static final long JSON_TOKENS = 250_000_000;

    public static final int JSON_DEPTH = 64;
    public static final int KEYS_IN_AN_OBJECT = 1000;

    /** Of a key, a number or a string that is read. Base64 and the strings of unknown keys are streamed. */
    public static final int TEXT_CHARS = 1000;

    /** Enough for {@code xz -9}, whose dictionary has 64 MiB. */
    public static final int XZ_MEMORY_KIB = 66 << 10;

    public static final int PARTITIONS = 126;

    /** Of any list inside one challenge. The longest is a label's 37 parents. */
    public static final int LIST_ITEMS = 40;

    /** Of the vanilla proofs in one request, once decoded: the largest message that Curio sends. */
    public static final int REQUEST_BYTES = 256 << 20;

    /** More than fit those bytes, at full size. */
    public static final int VANILLA_PROOFS = 20_000;

    private Limits() {}
}
