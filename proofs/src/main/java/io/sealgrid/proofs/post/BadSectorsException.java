package io.sealgrid.proofs.post;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import java.util.List;
import java.util.SortedMap;

/** Some vanilla proofs of a PoSt are bad. The message names every such sector, and gives the cause for the first few. */
@Api
public final class BadSectorsException extends InvalidInputException {
    private static final long serialVersionUID = 1L;
    private static final int CAUSES_SHOWN = 5;

    private final ImmutableList<Long> sectors;

    /**
     * Lists the faults.
     *
     * @param causes by sector number
     * @param total the sectors of the job
     * @param remarks what else is wrong, in whole sentences
     */
    public BadSectorsException(SortedMap<Long, String> causes, int total, List<String> remarks) {
        super(describe(causes, total, remarks));
        sectors = ImmutableList.copyOf(causes.keySet());
    }

    private BadSectorsException(String message, BadSectorsException cause) {
        super(message, cause);
        sectors = cause.sectors;
    }

    /** The same, with a message that begins with a place, such as a file's name. */
    public BadSectorsException at(String place) {
        return new BadSectorsException(place + ": " + getMessage(), this);
    }

    /** The unsigned numbers of all the bad sectors, in rising order. */
    public List<Long> sectors() {
        return sectors;
    }

    private static String describe(SortedMap<Long, String> causes, int total, List<String> remarks) {
        StringBuilder text = new StringBuilder(
                        "bad vanilla proofs in %d of %d sectors: ".formatted(causes.size(), total))
                .append(causes.keySet().stream().map(Long::toUnsignedString).collect(joining(", ")));
        causes.entrySet().stream()
                .limit(CAUSES_SHOWN)
                .forEach(cause -> text.append(
                        ". Sector %s: %s".formatted(Long.toUnsignedString(cause.getKey()), cause.getValue())));
        remarks.forEach(remark -> text.append(". ").append(remark));
        return text.toString();
    }
}
