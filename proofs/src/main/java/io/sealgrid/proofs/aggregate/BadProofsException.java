package io.sealgrid.proofs.aggregate;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.common.collect.ImmutableList;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;

/** Some sectors of a batch have bad proofs. The message names each, with the cause; the rest can be aggregated. */
@Api
public final class BadProofsException extends InvalidInputException {
    private static final long serialVersionUID = 1L;

    private final ImmutableList<Long> sectors;

    BadProofsException(NavigableMap<Long, String> causes, int total) {
        super(describe(causes, total));
        sectors = ImmutableList.copyOf(causes.keySet());
    }

    /** The unsigned numbers of all the bad sectors, in rising order. */
    public List<Long> sectors() {
        return sectors;
    }

    private static String describe(NavigableMap<Long, String> causes, int total) {
        StringBuilder text = new StringBuilder("bad proofs in %d of %d sectors".formatted(causes.size(), total));
        causes.keySet().stream()
                .collect(groupingBy(causes::get, LinkedHashMap::new, mapping(Long::toUnsignedString, joining(", "))))
                .forEach((cause, numbers) ->
                        text.append(". Sector%s %s: %s".formatted(numbers.contains(",") ? "s" : "", numbers, cause)));
        return text + (causes.size() == total ? ". None is good, so check the miner and the parameter files" : "");
    }
}
