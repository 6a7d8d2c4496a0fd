/** The {@code sealgrid} command, a class for each subcommand. */
@NullMarked
package io.sealgrid.node.cli;

import org.jspecify.annotations.NullMarked;
