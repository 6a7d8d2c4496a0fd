/** From the rows' values to the scalars of the sum over h, on a GPU. */
@NullMarked
package io.sealgrid.kernels.internal.quotient;

import org.jspecify.annotations.NullMarked;
