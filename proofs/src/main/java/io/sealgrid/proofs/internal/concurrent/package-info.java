/** What all modules need around futures. */
@NullMarked
package io.sealgrid.proofs.internal.concurrent;

import org.jspecify.annotations.NullMarked;
