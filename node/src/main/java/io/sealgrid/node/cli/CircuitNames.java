package io.sealgrid.node.cli;

import io.sealgrid.proofs.circuits.CircuitId;
import java.util.Iterator;

/** For shell completion. */
final class CircuitNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return CircuitId.all().stream().map(CircuitId::toString).iterator();
    }
}
