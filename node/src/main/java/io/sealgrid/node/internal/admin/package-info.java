/** An operator's commands: {@code status}, {@code drain}, {@code device} and {@code certs}. */
@NullMarked
package io.sealgrid.node.internal.admin;

import org.jspecify.annotations.NullMarked;
