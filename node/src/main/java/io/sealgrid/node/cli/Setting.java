package io.sealgrid.node.cli;

/**
 * An option's value from somewhere other than the command line.
 *
 * @param origin for messages: a variable's name, or a file and line
 */
record Setting(String value, String origin) {}
