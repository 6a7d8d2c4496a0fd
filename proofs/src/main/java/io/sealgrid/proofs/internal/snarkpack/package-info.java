/**
 * SnarkPack (eprint 2021/529) as Filecoin uses it: one short proof for n Groth16 proofs under one key, where n is a power
 * of two. It knows nothing of sectors.
 *
 * <p>Read {@code Aggregate}, then {@code AggregateProver} and {@code AggregateVerifier}. {@code <P, Q>} stands for the
 * product of {@code e(P_i, Q_i)}.
 */
@NullMarked
package io.sealgrid.proofs.internal.snarkpack;

import org.jspecify.annotations.NullMarked;
