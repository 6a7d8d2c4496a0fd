/** Each kernel against the CPU, for the self-test. */
@NullMarked
package io.sealgrid.kernels.internal.checks;

import org.jspecify.annotations.NullMarked;
