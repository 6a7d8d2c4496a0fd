package io.sealgrid.node.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.messages.NodeStatus.Use;
import io.sealgrid.kernels.Span;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class RecentUseTest {
    private final RecentUse use = new RecentUse(at(0));

    @Test
    void overlappingPartitionsCountOnceAndOnlyKernelsCountAsKernels() {
        use.proved(at(10), at(30), List.of(span(Span.Lane.CPU, 10, 24), span(Span.Lane.KERNEL, 24, 30)));
        use.proved(at(20), at(40), List.of(span(Span.Lane.COPY, 20, 40), span(Span.Lane.KERNEL, 31, 40)));

        assertThat(use.at(at(60), OptionalLong.empty())).isEqualTo(new Use(0.5, 0.25, 2));
    }

    @Test
    void aYoungNodeIsMeasuredOverItsOwnAge() {
        use.proved(at(0), at(5), List.of());

        assertThat(use.at(at(10), OptionalLong.empty())).isEqualTo(new Use(0.5, 0, 6));
        assertThat(new RecentUse(at(0)).at(at(0), OptionalLong.empty())).isEqualTo(new Use(0, 0, 0));
    }

    @Test
    void whatIsOlderThanAMinuteFadesOut() {
        use.proved(at(0), at(30), List.of(span(Span.Lane.KERNEL, 0, 30)));

        assertThat(use.at(at(75), OptionalLong.empty())).isEqualTo(new Use(0.25, 0.25, 1));
        assertThat(use.at(at(91), OptionalLong.empty())).isEqualTo(new Use(0, 0, 0));
    }

    @Test
    void aPartitionThatOutlastsTheWindowKeepsTheDeviceBusy() {
        assertThat(use.at(at(500), OptionalLong.of(at(100)))).isEqualTo(new Use(1, 0, 0));
    }

    private static Span span(Span.Lane lane, int start, int end) {
        return new Span(lane, "stage", at(start), at(end));
    }

    /** The clock's origin is arbitrary, and may lie in the future. */
    private static long at(int seconds) {
        return (seconds - 50) * 1_000_000_000L;
    }
}
