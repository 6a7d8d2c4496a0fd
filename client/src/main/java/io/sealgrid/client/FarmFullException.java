package io.sealgrid.client;

import io.sealgrid.proofs.Api;

/** The farm has not kept up with this client, so the sector was not accepted. Submit it again once others finish. */
@Api
public final class FarmFullException extends FarmException {
    private static final long serialVersionUID = 1L;

    FarmFullException(int pending, int limit) {
        super(
                "the farm is full: this client already has %d partitions pending, and its limit is %d"
                        .formatted(pending, limit),
                null);
    }
}
