/** Checks that a device computes what the CPU computes. */
@NullMarked
package io.sealgrid.kernels.selftest;

import org.jspecify.annotations.NullMarked;
