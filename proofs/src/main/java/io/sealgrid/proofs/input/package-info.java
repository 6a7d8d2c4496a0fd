/** Reads job files and vanilla proofs into checked jobs. Bytes are unpacked, parsed as JSON or bincode, and checked against their statement. */
@NullMarked
package io.sealgrid.proofs.input;

import org.jspecify.annotations.NullMarked;
