/**
 * Compiled rank-1 constraint systems and their witnesses. Read it in this order:
 *
 * <ol>
 *   <li>Describing a circuit: a {@link Gadget} joins {@link Wires} of {@link Num}s and {@link Bit}s by rows of
 *       {@link Sum}s. {@link TemplateBuilder} records one gadget, and {@link CircuitBuilder} strings them together.
 *   <li>The result: a {@link Circuit} is many {@link Instance}s of a few {@link Template}s, each with a {@link Matrix}
 *       for every {@link Side}.
 *   <li>Solving: {@link WitnessSolver} turns an {@link Assignment} into a {@link Witness}, by running each template's
 *       witness program on a {@link Frame}. {@link Formulas} is that program as data, for a device.
 *   <li>Proving: {@link Selection} and {@link Query} pair a witness's variables with the points of the SRS.
 *   <li>Checking: {@link RowEvaluator}, {@link Columns}, {@link Fingerprints} and {@link CircuitShape}.
 * </ol>
 */
@NullMarked
package io.sealgrid.proofs.r1cs;

import org.jspecify.annotations.NullMarked;
