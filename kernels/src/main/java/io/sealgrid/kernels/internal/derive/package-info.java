/** Derives a key from the points of a parameter file. docs/prover.md has the algebra. */
@NullMarked
package io.sealgrid.kernels.internal.derive;

import org.jspecify.annotations.NullMarked;
