/** The parts of vanilla proofs, whatever file they came in: Merkle paths, and what they open for a challenge. */
@NullMarked
package io.sealgrid.proofs.internal.vanilla;

import org.jspecify.annotations.NullMarked;
