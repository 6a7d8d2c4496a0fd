/** Groth16 proving on one device, behind one interface. */
@NullMarked
package io.sealgrid.kernels;

import org.jspecify.annotations.NullMarked;
