package io.sealgrid.node.internal.device;

import static java.util.Comparator.comparingLong;

import io.sealgrid.proofs.circuits.CircuitId;
import java.util.Comparator;

/**
 * A client's most senior work for a circuit.
 *
 * @param dueNanos when it was submitted, less its head starts; the earliest goes first
 */
record CircuitDemand(CircuitId circuit, long dueNanos) {
    static final Comparator<CircuitDemand> SENIOR_FIRST = comparingLong(CircuitDemand::dueNanos);
}
