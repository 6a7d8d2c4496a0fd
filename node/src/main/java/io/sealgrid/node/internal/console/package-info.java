/** What the console knows of a farm, and what it can do to one. */
@NullMarked
package io.sealgrid.node.internal.console;

import org.jspecify.annotations.NullMarked;
