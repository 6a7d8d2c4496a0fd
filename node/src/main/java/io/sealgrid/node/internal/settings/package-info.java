/** The values of options that come from variables or from a settings file. */
@NullMarked
package io.sealgrid.node.internal.settings;

import org.jspecify.annotations.NullMarked;
