/** Known answers and sample jobs for the tests of every module. */
@NullMarked
package io.sealgrid.proofs.testing;

import org.jspecify.annotations.NullMarked;
