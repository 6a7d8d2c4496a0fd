package io.sealgrid.node.internal.settings;

/**
 * An option's value from somewhere other than the command line.
 *
 * @param origin for messages: a variable's name, or a file and line
 */
public record Setting(String value, String origin) {}
