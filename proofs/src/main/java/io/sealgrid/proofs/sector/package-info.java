/** Sector sizes and miners, which every kind of Filecoin proof shares. */
@NullMarked
package io.sealgrid.proofs.sector;

import org.jspecify.annotations.NullMarked;
