/** Times the large kernels alone, for an operator and for the choice between two ways to add. */
@NullMarked
package io.sealgrid.kernels.internal.timing;

import org.jspecify.annotations.NullMarked;
