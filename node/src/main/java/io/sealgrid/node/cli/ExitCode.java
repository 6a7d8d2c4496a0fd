package io.sealgrid.node.cli;

/** The statuses of every command. */
final class ExitCode {
    static final int OK = 0;

    /** An invalid proof or a failed job. */
    static final int FAILED = 1;

    /** Bad input or usage. */
    static final int BAD_INPUT = 2;

    private ExitCode() {}
}
