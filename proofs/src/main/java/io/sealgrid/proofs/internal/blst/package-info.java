/** Loads libblst and calls its C functions. */
@NullMarked
package io.sealgrid.proofs.internal.blst;

import org.jspecify.annotations.NullMarked;
