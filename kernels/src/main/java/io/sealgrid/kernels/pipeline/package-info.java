/** The threads that keep a device busy, whatever kind it is. */
@NullMarked
package io.sealgrid.kernels.pipeline;

import org.jspecify.annotations.NullMarked;
