/** Shows the status of a farm, as a table or as JSON. */
@NullMarked
package io.sealgrid.node.status;

import org.jspecify.annotations.NullMarked;
