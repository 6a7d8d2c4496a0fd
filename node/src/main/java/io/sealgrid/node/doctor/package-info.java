/** Finds what on a host would stop or slow a node. It changes nothing, and connects to nothing. */
@NullMarked
package io.sealgrid.node.doctor;

import org.jspecify.annotations.NullMarked;
