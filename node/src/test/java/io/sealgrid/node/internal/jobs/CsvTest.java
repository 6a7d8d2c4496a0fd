package io.sealgrid.node.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CsvTest {
    private record Row(String someText, double seconds) {}

    @Test
    void noTextBecomesAFormulaOrAnotherCell() {
        List<Row> rows = List.of("=1+1", " @x", "-2", "a;+b", "a,\"b\"", "\t=1\r\n2", "plain-text").stream()
                .map(text -> new Row(text, 12345678.5))
                .toList();

        assertThat(Csv.of(Row.class, rows).replace(",12345678.5", "").lines())
                .containsExactly(
                        "some_text,seconds",
                        "'=1+1",
                        "' @x",
                        "'-2",
                        "a;'+b",
                        "\"a,\"\"b\"\"\"",
                        "?=1??2",
                        "plain-text");
    }
}
