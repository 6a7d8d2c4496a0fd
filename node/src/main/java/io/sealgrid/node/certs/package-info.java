/** A farm's certificate authority. */
@NullMarked
package io.sealgrid.node.certs;

import org.jspecify.annotations.NullMarked;
