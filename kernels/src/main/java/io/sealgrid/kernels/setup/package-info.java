/** Makes parameters from public secrets, for tests and benchmarks. */
@NullMarked
package io.sealgrid.kernels.setup;

import org.jspecify.annotations.NullMarked;
