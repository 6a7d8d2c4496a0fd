package io.sealgrid.node.internal.lotus;

import io.sealgrid.proofs.Quoting;
import java.io.IOException;

/** A call to the miner has brought no result. */
final class MinerException extends IOException {
    private static final long serialVersionUID = 1L;

    enum Reason {
        /** No answer came that is a miner's. */
        AWAY,
        BAD_TOKEN,
        /** The method has run, and failed. */
        ERROR
    }

    final Reason reason;

    MinerException(Reason reason, String message) {
        super(Quoting.printable(message));
        this.reason = reason;
    }

    static MinerException away(String message) {
        return new MinerException(Reason.AWAY, message);
    }
}
