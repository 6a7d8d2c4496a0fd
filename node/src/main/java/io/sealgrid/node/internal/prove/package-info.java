/** The commands that prove and verify job files: {@code prove}, {@code verify}, {@code demo} and {@code bench}. */
@NullMarked
package io.sealgrid.node.internal.prove;

import org.jspecify.annotations.NullMarked;
