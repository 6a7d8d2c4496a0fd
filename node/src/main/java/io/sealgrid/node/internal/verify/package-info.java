/** Verifies the proof of a whole job. */
@NullMarked
package io.sealgrid.node.internal.verify;

import org.jspecify.annotations.NullMarked;
