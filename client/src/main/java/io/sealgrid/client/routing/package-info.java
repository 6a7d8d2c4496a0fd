/** Chooses a node/device pair for each partition. Not part of the API. */
@NullMarked
package io.sealgrid.client.routing;

import org.jspecify.annotations.NullMarked;
