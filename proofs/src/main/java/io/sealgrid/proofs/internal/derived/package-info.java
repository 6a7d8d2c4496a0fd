/** The file of a derived key, finished or not. docs/parameters.md has its format. */
@NullMarked
package io.sealgrid.proofs.internal.derived;

import org.jspecify.annotations.NullMarked;
