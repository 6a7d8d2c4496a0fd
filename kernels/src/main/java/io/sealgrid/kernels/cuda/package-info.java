/** The CUDA back end: the host side of the kernels in src/main/cuda. */
@NullMarked
package io.sealgrid.kernels.cuda;

import org.jspecify.annotations.NullMarked;
