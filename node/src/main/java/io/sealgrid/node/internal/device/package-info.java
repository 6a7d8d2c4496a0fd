/**
 * One device of a node. Work enters by its {@code DeviceGate}; its {@code DeviceSupervisor} starts, stops and tests its
 * provers; and the node's {@code CircuitScheduler} decides which circuit each device has.
 */
@NullMarked
package io.sealgrid.node.internal.device;

import org.jspecify.annotations.NullMarked;
