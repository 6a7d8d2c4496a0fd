package io.sealgrid.node.internal.device;

/** How an admitted partition ended. */
public enum Outcome {
    PROVED,
    FAILED,
    BAD_INPUT,
    REUSED,
    DROPPED
}
