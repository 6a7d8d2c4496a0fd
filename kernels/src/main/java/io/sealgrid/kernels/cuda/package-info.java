/** NVIDIA GPUs as devices. The host side of the kernels in src/main/cuda lies under {@code kernels.internal}. */
@NullMarked
package io.sealgrid.kernels.cuda;

import org.jspecify.annotations.NullMarked;
