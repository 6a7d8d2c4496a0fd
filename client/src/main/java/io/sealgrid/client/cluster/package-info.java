/** Membership of the Ignite cluster, its directory of devices and its compute job. Shared with the node; not part of the API. */
@NullMarked
package io.sealgrid.client.cluster;

import org.jspecify.annotations.NullMarked;
