/** Measures the path that users run, from the job's file to the verified proof. */
@NullMarked
package io.sealgrid.node.bench;

import org.jspecify.annotations.NullMarked;
