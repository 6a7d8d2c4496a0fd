/** The commands that serve sealing software: {@code gateway} and {@code damocles}. */
@NullMarked
package io.sealgrid.node.internal.frontends;

import org.jspecify.annotations.NullMarked;
