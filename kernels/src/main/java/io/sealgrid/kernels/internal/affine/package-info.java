/** Batched additions of affine points on the CPU, by address. */
@NullMarked
package io.sealgrid.kernels.internal.affine;

import org.jspecify.annotations.NullMarked;
