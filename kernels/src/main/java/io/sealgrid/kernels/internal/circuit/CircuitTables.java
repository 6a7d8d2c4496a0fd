package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.Optional;

/** What the kernels know of a circuit. It is packed once, however many layouts a plan tries. */
public record CircuitTables(Circuit circuit, RowTables rows, Optional<FormulaTables> formulas) {
    public static CircuitTables of(KeyLayout key) {
        Circuit circuit = key.circuit();
        return new CircuitTables(
                circuit,
                new RowTables(circuit, key.derived() ? RowShift.of(circuit) : RowShift.none()),
                circuit.hasFormulas() ? Optional.of(FormulaTables.of(circuit)) : Optional.empty());
    }

    public WitnessFeed placeWitnessFeed(Card card, Allocator lasting) {
        return formulas.isPresent()
                ? new DeviceWitness(circuit, formulas.get(), DeviceWitness.maxWaveForWarps(card), lasting)
                : new HostWitness(circuit);
    }
}
