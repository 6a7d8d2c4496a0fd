/** How a command comes by a farm: it joins one, or starts a node in its own process. */
@NullMarked
package io.sealgrid.node.internal.farm;

import org.jspecify.annotations.NullMarked;
