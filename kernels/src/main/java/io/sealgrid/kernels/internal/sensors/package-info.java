/** The temperature and power of cards, from NVIDIA's management library. */
@NullMarked
package io.sealgrid.kernels.internal.sensors;

import org.jspecify.annotations.NullMarked;
