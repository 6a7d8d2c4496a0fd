package io.sealgrid.node.internal.jobs;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.Quoting;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Writes flat records as CSV, with their JSON keys as the heading. */
public final class Csv {
    /** A spreadsheet runs such a cell. In many countries it also starts a new cell at each semicolon. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[\\s\"]*[=+\\-@])");

    /** Nearly every cell. Escaping them all would take a second for 10,000 jobs. */
    private static final Pattern PLAIN = Pattern.compile("(?:\\w[\\w.:@/ -]*+)?");

    private Csv() {}

    public static <T extends Record> String of(Class<T> type, List<T> rows) {
        String heading = Arrays.stream(type.getRecordComponents())
                .map(part -> PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(part.getName()))
                .collect(joining(","));
        Stream<String> lines = rows.stream()
                .map(row -> Json.tree(row).values().stream().map(Csv::cell).collect(joining(",")));
        return Stream.concat(Stream.of(heading), lines).collect(joining("\n"));
    }

    private static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case Double number -> BigDecimal.valueOf(number).toPlainString();
            case String text when PLAIN.matcher(text).matches() -> text;
            case String text ->
                StringEscapeUtils.escapeCsv(
                        FORMULA.matcher(Quoting.printable(text)).replaceAll("$1'"));
            default -> value.toString();
        };
    }
}
