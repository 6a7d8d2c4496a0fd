/** The SRS in a node's host memory, which all its devices share. */
@NullMarked
package io.sealgrid.node.internal.srs;

import org.jspecify.annotations.NullMarked;
