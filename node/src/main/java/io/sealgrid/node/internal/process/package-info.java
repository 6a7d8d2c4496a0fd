/** What every command takes from its process, and how it ends: streams, exit statuses and failures in words. */
@NullMarked
package io.sealgrid.node.internal.process;

import org.jspecify.annotations.NullMarked;
