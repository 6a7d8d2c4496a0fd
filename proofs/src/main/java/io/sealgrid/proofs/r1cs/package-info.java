/** Compiled constraint systems and their witnesses. */
@NullMarked
package io.sealgrid.proofs.r1cs;

import org.jspecify.annotations.NullMarked;
