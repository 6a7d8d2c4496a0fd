/** Aggregates the proofs of sealed sectors, for batch commits and non-interactive sectors. Start at {@code Aggregator}. */
@NullMarked
package io.sealgrid.proofs.aggregate;

import org.jspecify.annotations.NullMarked;
