/** The values of the pairing, and its products over whole vectors of points. */
@NullMarked
package io.sealgrid.proofs.internal.pairing;

import org.jspecify.annotations.NullMarked;
