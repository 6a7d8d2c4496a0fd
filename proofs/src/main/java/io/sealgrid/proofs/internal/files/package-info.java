/** What a file operation's failure means, and where a link leads. */
@NullMarked
package io.sealgrid.proofs.internal.files;

import org.jspecify.annotations.NullMarked;
