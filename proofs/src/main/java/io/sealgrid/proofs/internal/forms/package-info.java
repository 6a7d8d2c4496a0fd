/** One reader for each form in which a job is written. Each fills in a draft. */
@NullMarked
package io.sealgrid.proofs.internal.forms;

import org.jspecify.annotations.NullMarked;
