package io.sealgrid.proofs.aggregate;

import io.sealgrid.proofs.Api;

/** The versions of SnarkPack, in the order of their numbers on the chain, which start at 0. */
@Api
public enum AggregateVersion {
    /** For old aggregates: the chain no longer takes it. */
    V1,
    V2
}
