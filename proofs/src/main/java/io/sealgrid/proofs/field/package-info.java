/** The scalar field of BLS12-381. */
@NullMarked
package io.sealgrid.proofs.field;

import org.jspecify.annotations.NullMarked;
