package io.sealgrid.client;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.proofs.Api;

/** No device served the job's circuit for as long as the job would wait. The message says why, node by node. */
@Api
public final class FarmOutageException extends FarmException {
    private static final long serialVersionUID = 1L;

    FarmOutageException(ClusterException cause) {
        super(cause.getMessage(), cause);
    }
}
