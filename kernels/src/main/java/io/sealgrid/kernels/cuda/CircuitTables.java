package io.sealgrid.kernels.cuda;

import io.sealgrid.proofs.r1cs.Circuit;
import java.util.Optional;

/** What the kernels know of a circuit. It is packed once, however many layouts a plan tries. */
record CircuitTables(Circuit circuit, RowTables rows, Optional<FormulaTables> formulas) {
    static CircuitTables of(Circuit circuit) {
        return new CircuitTables(
                circuit,
                new RowTables(circuit),
                circuit.hasFormulas() ? Optional.of(FormulaTables.of(circuit)) : Optional.empty());
    }

    WitnessFeed placeWitnessFeed(GpuCard card, Allocator lasting) {
        return formulas.isPresent()
                ? new DeviceWitness(circuit, formulas.get(), DeviceWitness.maxWaveForWarps(card), lasting)
                : new HostWitness(circuit);
    }
}
