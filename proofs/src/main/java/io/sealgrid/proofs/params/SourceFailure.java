package io.sealgrid.proofs.params;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A gateway does not give the official file. Another may, which is not so after a fault of the disk. */
final class SourceFailure extends IOException {
    private static final long serialVersionUID = 1L;

    SourceFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
