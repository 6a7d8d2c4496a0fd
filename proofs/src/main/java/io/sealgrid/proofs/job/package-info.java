/** What every kind of job gives to those who prove and verify it. */
@NullMarked
package io.sealgrid.proofs.job;

import org.jspecify.annotations.NullMarked;
