/** Who answers the questions that reach a member. */
@NullMarked
package io.sealgrid.client.internal.questions;

import org.jspecify.annotations.NullMarked;
