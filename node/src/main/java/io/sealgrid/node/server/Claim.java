package io.sealgrid.node.server;

import static java.util.Comparator.comparingLong;

import java.util.Comparator;

/**
 * A client's most senior work for a circuit.
 *
 * @param dueNanos when it was submitted, less its head starts; the earliest goes first
 */
record Claim(String circuit, long dueNanos) {
    static final Comparator<Claim> SENIOR_FIRST = comparingLong(Claim::dueNanos);
}
