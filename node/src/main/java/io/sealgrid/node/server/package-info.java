/** A running node: its devices, their provers and keys, and its place in the cluster. */
@NullMarked
package io.sealgrid.node.server;

import org.jspecify.annotations.NullMarked;
