/** What crosses the grid, as versioned bytes. Shared with the node; not part of the API. */
@NullMarked
package io.sealgrid.client.messages;

import org.jspecify.annotations.NullMarked;
