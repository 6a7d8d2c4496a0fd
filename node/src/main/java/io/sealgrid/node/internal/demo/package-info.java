/** A small farm in one process, to try the console on. */
@NullMarked
package io.sealgrid.node.internal.demo;

import org.jspecify.annotations.NullMarked;
