/**
 * Reads job files and vanilla proofs into checked jobs. The work lies in four packages under {@code internal}, each of
 * which uses only those after it: {@code forms} has a reader for each form of file, {@code draft} gathers and checks what
 * they read, {@code vanilla} has the parts of vanilla proofs, and {@code codec} decodes bytes.
 */
@NullMarked
package io.sealgrid.proofs.input;

import org.jspecify.annotations.NullMarked;
