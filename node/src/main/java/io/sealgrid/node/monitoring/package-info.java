/** What a node tells of itself: its status, its metrics and its health. */
@NullMarked
package io.sealgrid.node.monitoring;

import org.jspecify.annotations.NullMarked;
