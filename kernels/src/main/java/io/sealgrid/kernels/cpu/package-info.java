/** The CPU back end, and its routines as a reference for other devices. */
@NullMarked
package io.sealgrid.kernels.cpu;

import org.jspecify.annotations.NullMarked;
