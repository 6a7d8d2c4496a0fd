/** Window and Winning proofs of spacetime: what the chain knows, which nodes it challenges, and checked jobs. */
@NullMarked
package io.sealgrid.proofs.post;

import org.jspecify.annotations.NullMarked;
