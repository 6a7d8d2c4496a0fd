/**
 * What lies between a front end and the farm, free of any protocol. A front end makes a {@code JobRequest} and gives it to
 * the {@code Intake}, which joins retries. A {@code JobRun} then waits for memory, reads the job, takes it to the farm, and
 * holds it through outages. The front end follows the {@code IntakeJob}.
 */
@NullMarked
package io.sealgrid.node.internal.intake;

import org.jspecify.annotations.NullMarked;
