/** Sums of curve points on a GPU: multi-scalar multiplications, and sums that bits select. */
@NullMarked
package io.sealgrid.kernels.internal.msm;

import org.jspecify.annotations.NullMarked;
