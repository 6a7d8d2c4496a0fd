/** The proof by which a device shows, before it takes work, that it and the installed keys make valid proofs. */
@NullMarked
package io.sealgrid.node.testproof;

import org.jspecify.annotations.NullMarked;
