/** Bulk arithmetic on points of G1, which each back end offers for deriving a key. */
@NullMarked
package io.sealgrid.kernels.internal.points;

import org.jspecify.annotations.NullMarked;
