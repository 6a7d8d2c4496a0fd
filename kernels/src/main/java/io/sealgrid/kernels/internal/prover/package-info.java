/** Whole proofs on a GPU. Read MemoryPlan, then ProofSchedule, then CudaEngine. */
@NullMarked
package io.sealgrid.kernels.internal.prover;

import org.jspecify.annotations.NullMarked;
