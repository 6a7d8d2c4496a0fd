/** A circuit on a GPU: its witness, and the values of its rows. */
@NullMarked
package io.sealgrid.kernels.internal.circuit;

import org.jspecify.annotations.NullMarked;
