/** Typed reads from JSON and bincode, the streams under them, and the limits on what a job may cost. */
@NullMarked
package io.sealgrid.proofs.internal.codec;

import org.jspecify.annotations.NullMarked;
