/** Groth16's keys, proofs and verifier, in bellperson's formats. The notation is that of eprint 2016/260. */
@NullMarked
package io.sealgrid.proofs.groth16;

import org.jspecify.annotations.NullMarked;
