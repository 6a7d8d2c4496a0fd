/** Filecoin's circuits, by name. */
@NullMarked
package io.sealgrid.proofs.circuits;

import org.jspecify.annotations.NullMarked;
