package io.sealgrid.node.internal.console;

import com.google.common.base.Enums;
import io.sealgrid.client.internal.jobs.JobStates;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.sector.MinerId;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A search as an address has it. Any part may be empty.
 *
 * @param text a miner, {@code f01234/7}, Lotus' {@code s-t01234-7}, or else the text of a {@link Filter}
 * @param state one state, or {@code unfinished}
 * @param before the time of submission and the id of the previous page's last job, with a comma between
 */
public record JobSearch(String text, String state, String kind, String before) {
    private static final Pattern SECTOR =
            Pattern.compile("(?i)(?:s-)?(?<miner>[ft]0\\d{1,18})(?:[-/ ]+(?<sector>\\d{1,18})?)?");
    private static final int LONGEST_TEXT = 200;

    public Filter filter(int limit) {
        Filter.Builder filter =
                Filter.newBuilder().setLimit(limit).setKind(kind).addAllStates(states());
        if (text.length() > LONGEST_TEXT) {
            throw new InvalidInputException("a search has at most %d characters".formatted(LONGEST_TEXT));
        }
        Matcher named = SECTOR.matcher(text.strip());
        // One id in 256 begins like a miner, and all have a dash after eight characters.
        if (named.matches() && !text.strip().matches("(?i)f0\\d{6}-.*")) {
            filter.setMiner(MinerId.parse(named.group("miner")).number());
            if (named.group("sector") != null) {
                filter.setSector(Long.parseLong(named.group("sector")));
            }
        } else {
            filter.setText(text.strip());
        }
        if (!before.isEmpty()) {
            page(filter);
        }
        return filter.build();
    }

    private List<Job.State> states() {
        return switch (state) {
            case "" -> List.of();
            case "unfinished" -> JobStates.UNFINISHED;
            default ->
                List.of(Enums.getIfPresent(Job.State.class, state.toUpperCase(Locale.ROOT))
                        .toJavaUtil()
                        .filter(found -> found != Job.State.UNRECOGNIZED)
                        .orElseThrow(() -> new InvalidInputException(Quoting.quote(state) + " is not a job's state")));
        };
    }

    private void page(Filter.Builder filter) {
        String[] parts = before.split(",", 2);
        try {
            filter.setBeforeMillis(Instant.parse(parts[0]).toEpochMilli())
                    .setBeforeId(parts.length > 1 ? parts[1] : "");
        } catch (DateTimeParseException | ArithmeticException malformed) {
            throw new InvalidInputException(Quoting.quote(before) + " does not begin with a time", malformed);
        }
    }
}
