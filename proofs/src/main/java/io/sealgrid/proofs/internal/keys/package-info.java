/** The forms that a proving key takes in memory: as in its file, or derived. */
@NullMarked
package io.sealgrid.proofs.internal.keys;

import org.jspecify.annotations.NullMarked;
