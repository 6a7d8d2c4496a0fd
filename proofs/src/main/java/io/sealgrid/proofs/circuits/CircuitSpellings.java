package io.sealgrid.proofs.circuits;

import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names that circuits have here, in Lotus and in cuzk. Case and separators do not count. */
final class CircuitSpellings {
    private static final Map<String, List<CircuitId>> MEANINGS = meanings();

    private CircuitSpellings() {}

    /** One circuit, all of a size if the name is a size alone, or none. */
    static List<CircuitId> find(String name) {
        return MEANINGS.getOrDefault(name.toLowerCase(Locale.ROOT).replaceAll("[-_:\\s]", ""), List.of());
    }

    private static Map<String, List<CircuitId>> meanings() {
        Map<String, List<CircuitId>> meanings = new HashMap<>();
        for (CircuitId circuit : CircuitId.all()) {
            for (String size : of(circuit.size())) {
                meanings.computeIfAbsent(size, _ -> new ArrayList<>()).add(circuit);
                for (String kind : of(circuit.kind())) {
                    meanings.put(kind + size, List.of(circuit));
                    meanings.put(size + kind, List.of(circuit));
                }
            }
        }
        return meanings;
    }

    private static List<String> of(Kind kind) {
        return switch (kind) {
            case POREP -> List.of("porep", "porepc2", "seal", "sealcommit");
            case WINDOW -> List.of("window", "windowpost", "wpost", "wdpost");
            case WINNING -> List.of("winning", "winningpost", "winpost", "wnpost");
            case SNAP -> List.of("snap", "snapdeals", "snapupdate", "update");
        };
    }

    /** Lotus reads 32GB as 32GiB too. */
    private static List<String> of(SectorSize size) {
        String brief = size.toString().toLowerCase(Locale.ROOT).replace("ib", "");
        return List.of(brief, brief + "b", brief + "i", brief + "ib", Long.toString(size.bytes()));
    }
}
