/** The Protobuf form of the grid's messages, which is generated from {@code grid.proto}. */
@NullMarked
package io.sealgrid.client.internal.wire;

import org.jspecify.annotations.NullMarked;
