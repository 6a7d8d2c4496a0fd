/** Filecoin's parameter files: their official names and digests, and reading and writing them. */
@NullMarked
package io.sealgrid.proofs.params;

import org.jspecify.annotations.NullMarked;
