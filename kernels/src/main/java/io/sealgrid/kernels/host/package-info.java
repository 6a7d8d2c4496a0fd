/** Puts memory and threads near the cards on hosts with several NUMA nodes. */
@NullMarked
package io.sealgrid.kernels.host;

import org.jspecify.annotations.NullMarked;
