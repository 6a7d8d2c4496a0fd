/** The folder in which a process keeps what must outlive it. */
@NullMarked
package io.sealgrid.node.internal.state;

import org.jspecify.annotations.NullMarked;
