/** The commands of a host with devices: {@code node}, {@code doctor} and {@code selftest}. */
@NullMarked
package io.sealgrid.node.internal.host;

import org.jspecify.annotations.NullMarked;
