/** What large computations need from the machine: threads, off-heap memory and the limits on both. */
@NullMarked
package io.sealgrid.proofs.host;

import org.jspecify.annotations.NullMarked;
