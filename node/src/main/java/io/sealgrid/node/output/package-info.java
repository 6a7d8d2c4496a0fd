/** JSON for standard output, and progress for standard error. */
@NullMarked
package io.sealgrid.node.output;

import org.jspecify.annotations.NullMarked;
