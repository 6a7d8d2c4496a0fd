/** Proof of replication outside the circuit: what a sealed sector must prove, and the public inputs that say so. */
@NullMarked
package io.sealgrid.proofs.porep;

import org.jspecify.annotations.NullMarked;
