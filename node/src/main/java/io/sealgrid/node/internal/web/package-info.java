/** The console's HTTP server: its page, its routes, and who may use them. */
@NullMarked
package io.sealgrid.node.internal.web;

import org.jspecify.annotations.NullMarked;
