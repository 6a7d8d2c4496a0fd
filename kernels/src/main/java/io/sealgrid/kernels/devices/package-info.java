/** Finds and opens the devices that a user asks for. */
@NullMarked
package io.sealgrid.kernels.devices;

import org.jspecify.annotations.NullMarked;
