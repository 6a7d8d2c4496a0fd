package io.sealgrid.proofs.internal.keys;

import java.nio.file.Path;
import java.util.Optional;

/**
 * What to load of a circuit's key.
 *
 * @param derivedFile takes the place of h and l
 * @param withB1 see {@link KeyLayout}
 */
public record KeyChoice(Optional<Path> derivedFile, boolean withB1) {}
