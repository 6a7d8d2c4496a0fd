/** Farms of real nodes with simulated devices. */
@NullMarked
package io.sealgrid.node.testing;

import org.jspecify.annotations.NullMarked;
