/** The commands that look into a job or a circuit without a proof: {@code check}, {@code witness} and {@code circuit}. */
@NullMarked
package io.sealgrid.node.internal.inspect;

import org.jspecify.annotations.NullMarked;
