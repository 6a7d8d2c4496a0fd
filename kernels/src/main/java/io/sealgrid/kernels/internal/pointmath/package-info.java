/** Bulk arithmetic on points of G1 on a GPU, for deriving a key. */
@NullMarked
package io.sealgrid.kernels.internal.pointmath;

import org.jspecify.annotations.NullMarked;
