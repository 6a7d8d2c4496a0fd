/** The {@code sealgrid} command: its process and its tree. The subcommands lie under {@code node.internal}. */
@NullMarked
package io.sealgrid.node.cli;

import org.jspecify.annotations.NullMarked;
