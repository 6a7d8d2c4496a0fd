/** The jobs of the whole farm, as its submitters tell them, and their forms for people and programs. */
@NullMarked
package io.sealgrid.node.internal.jobs;

import org.jspecify.annotations.NullMarked;
