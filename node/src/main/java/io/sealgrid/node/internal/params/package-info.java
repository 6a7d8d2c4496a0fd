/** The subcommands of {@code params}. */
@NullMarked
package io.sealgrid.node.internal.params;

import org.jspecify.annotations.NullMarked;
