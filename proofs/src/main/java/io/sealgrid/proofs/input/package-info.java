/** Reads a Commit Phase 1 output into a checked sector. Bytes are unpacked, parsed as JSON or bincode into a {@code Job}, and checked against its statement. */
@NullMarked
package io.sealgrid.proofs.input;

import org.jspecify.annotations.NullMarked;
