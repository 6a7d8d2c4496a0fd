package io.sealgrid.client.messages;

/** A message comes from a release that encodes its messages differently. */
public final class VersionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    VersionException(int theirs) {
        super("speaks version %d of sealgrid's messages, not version %d".formatted(theirs, Call.VERSION));
    }
}
