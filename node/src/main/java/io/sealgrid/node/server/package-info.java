/**
 * A running node. {@code Node} joins the cluster, {@code NodeService} answers its calls, and a {@code PartitionRun} takes one
 * partition through a device of the {@code DevicePool}.
 */
@NullMarked
package io.sealgrid.node.server;

import org.jspecify.annotations.NullMarked;
