package io.sealgrid.proofs.circuits;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Names one of Filecoin's circuits, such as {@code porep-32GiB}. Each has its own parameter files. */
@Api
public record CircuitId(Kind kind, SectorSize size) {
    /** What a circuit proves. More kinds will be added. */
    public enum Kind {
        /** That a sector has been sealed. */
        POREP,
        /** That sectors are still stored, once a day. */
        WINDOW,
        /** That the winner of a block stores a sector. */
        WINNING,
        /** That data has been put into an empty sector. */
        SNAP
    }

    private static final Map<CircuitId, Circuit> COMPILED = new ConcurrentHashMap<>();

    public static CircuitId porep(SectorSize size) {
        return new CircuitId(Kind.POREP, size);
    }

    public static List<CircuitId> all() {
        return Arrays.stream(Kind.values())
                .flatMap(kind -> Arrays.stream(SectorSize.values()).map(size -> new CircuitId(kind, size)))
                .toList();
    }

    /** The inverse of {@link #toString}. It also takes the usual spellings, such as {@code wpost-32g}, in any case. */
    public static CircuitId parse(String name) {
        List<CircuitId> found = parseAll(name);
        if (found.size() > 1) {
            throw new InvalidInputException(
                    "%s is a size; name one of %s".formatted(Quoting.quote(name), names(found)));
        }
        return found.getFirst();
    }

    /** As {@link #parse}, but a size alone, such as {@code 32GiB}, stands for every circuit of that size, as in Lotus. */
    public static List<CircuitId> parseAll(String name) {
        List<CircuitId> found = CircuitSpellings.find(name);
        if (found.isEmpty()) {
            throw new InvalidInputException(
                    "there is no circuit %s; the circuits are %s".formatted(Quoting.quote(name), names(all())));
        }
        return List.copyOf(found);
    }

    private static String names(List<CircuitId> circuits) {
        return circuits.stream().map(CircuitId::toString).collect(Collectors.joining(", "));
    }

    /** About the most heap that a client needs for one partition, its copies on the way to a node included. */
    public int partitionMegabytes() {
        return kind == Kind.WINDOW && size.isProduction() ? 300 : 1;
    }

    /** Takes a few seconds the first time. */
    public Circuit compile() {
        return COMPILED.computeIfAbsent(this, id -> switch (id.kind) {
            case POREP -> PoRepCircuit.compile(id.size, id.toString());
            case WINDOW -> PoStCircuit.compile(PoStShape.window(id.size), id.toString());
            case WINNING -> PoStCircuit.compile(PoStShape.winning(id.size), id.toString());
            case SNAP -> UpdateCircuit.compile(new UpdateShape(id.size), id.toString());
        });
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + "-" + size;
    }
}
