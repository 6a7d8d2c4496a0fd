/** The jobs of one process, and how it tells the farm's other members of them. */
@NullMarked
package io.sealgrid.client.internal.jobs;

import org.jspecify.annotations.NullMarked;
