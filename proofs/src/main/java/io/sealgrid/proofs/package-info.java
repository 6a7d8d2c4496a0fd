/** What every part of the proof library shares. */
@NullMarked
package io.sealgrid.proofs;

import org.jspecify.annotations.NullMarked;
