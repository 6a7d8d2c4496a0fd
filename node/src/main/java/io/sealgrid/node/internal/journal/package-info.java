/** A front end's history of jobs, in SQLite. */
@NullMarked
package io.sealgrid.node.internal.journal;

import org.jspecify.annotations.NullMarked;
