package io.sealgrid.node.internal.process;

/** The statuses of every command. */
public final class ExitCode {
    public static final int OK = 0;

    /** An invalid proof or a failed job. */
    public static final int FAILED = 1;

    /** Bad input or usage. */
    public static final int BAD_INPUT = 2;

    private ExitCode() {}
}
