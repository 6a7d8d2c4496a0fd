/** SnapDeals, the update of an empty sector with data: what the chain knows, and checked jobs. */
@NullMarked
package io.sealgrid.proofs.snap;

import org.jspecify.annotations.NullMarked;
