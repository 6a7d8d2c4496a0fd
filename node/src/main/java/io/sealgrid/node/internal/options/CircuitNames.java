package io.sealgrid.node.internal.options;

import io.sealgrid.proofs.circuits.CircuitId;
import java.util.Iterator;

/** For help and shell completion. */
public final class CircuitNames implements Iterable<String> {
    public static final String DESCRIPTION =
            "porep, window, winning or snap, a dash, and 2KiB, 8MiB, 512MiB, 32GiB or 64GiB.";

    @Override
    public Iterator<String> iterator() {
        return CircuitId.all().stream().map(CircuitId::toString).iterator();
    }
}
