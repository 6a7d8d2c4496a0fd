/** The Java API. Start at {@link io.sealgrid.client.ProofClient}. */
@NullMarked
package io.sealgrid.client;

import org.jspecify.annotations.NullMarked;
