/** The groups and the pairing of BLS12-381, computed by blst. */
@NullMarked
package io.sealgrid.proofs.curve;

import org.jspecify.annotations.NullMarked;
