/** The external Commit Phase 2 processor that damocles-worker starts. */
@NullMarked
package io.sealgrid.node.damocles;

import org.jspecify.annotations.NullMarked;
