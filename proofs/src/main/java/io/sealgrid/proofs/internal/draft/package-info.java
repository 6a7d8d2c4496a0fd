/** What a file has said of its job so far, and the check that makes a sealed sector of that. */
@NullMarked
package io.sealgrid.proofs.internal.draft;

import org.jspecify.annotations.NullMarked;
