/** NVIDIA's driver: cards, memory, streams and launches. It knows nothing of proofs. */
@NullMarked
package io.sealgrid.kernels.internal.driver;

import org.jspecify.annotations.NullMarked;
