/** The options that several commands share, and the types of their values. */
@NullMarked
package io.sealgrid.node.internal.options;

import org.jspecify.annotations.NullMarked;
