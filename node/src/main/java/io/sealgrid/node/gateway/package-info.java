/**
 * The gRPC service that Curio calls. {@code FrameTap} takes a call's data off the connection, an {@code Arrival} spools it,
 * an {@code Upload} parses its small fields, and {@code Jobs} gives it to the intake.
 */
@NullMarked
package io.sealgrid.node.gateway;

import org.jspecify.annotations.NullMarked;
