package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchKernelsCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --log2-size=9  | --log2-size must be from 10 to 27, not 9
            --log2-size=28 | --log2-size must be from 10 to 27, not 28
            --devices=cpu  | bench-kernels needs a GPU; bench times the CPU
            """)
    void whatCannotBeTimedIsRefusedWithTheCause(String option, String cause) {
        Run run = Run.of("bench-kernels", option);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(cause);
        assertThat(run.out()).isEmpty();
    }
}
