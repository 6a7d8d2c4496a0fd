/** What the last release has promised to programs, and the means to see whether this build keeps it. */
@NullMarked
package io.sealgrid.node.release;

import org.jspecify.annotations.NullMarked;
