/**
 * Chooses a device for each partition. Not part of the API. Read {@code Router}, then {@code PartitionRoute} for one
 * partition's tries, and {@code Scheduler} for the choice. {@code FarmPoller} feeds it and {@code OutageWatch}.
 */
@NullMarked
package io.sealgrid.client.routing;

import org.jspecify.annotations.NullMarked;
