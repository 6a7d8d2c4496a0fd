package io.sealgrid.client;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.proofs.Api;
import org.jspecify.annotations.Nullable;

/**
 * The farm could not be reached, or did not deliver a valid proof. Nothing is known to be wrong with the sector, so
 * submitting it again may work. Bad input is an {@link io.sealgrid.proofs.InvalidInputException} instead.
 */
@Api
public class FarmException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    FarmException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static FarmException of(Throwable failure) {
        return new FarmException(ClusterException.of(failure).getMessage(), failure);
    }
}
