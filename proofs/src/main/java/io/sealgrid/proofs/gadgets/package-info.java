/** The building blocks of Filecoin's circuits. Rows and variables come in the order of the trusted setup. */
@NullMarked
package io.sealgrid.proofs.gadgets;

import org.jspecify.annotations.NullMarked;
