/** Who may join a farm, and what its members may make each other load. */
@NullMarked
package io.sealgrid.client.security;

import org.jspecify.annotations.NullMarked;
