package io.sealgrid.kernels.internal.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans for a 32 GiB sector. */
class MemoryPlanTest {
    private static final long GIB = 1L << 30;
    private static final Card CARD = new Card(0, "Some card", 90, 132, "");

    private static final Circuit CIRCUIT = CircuitId.porep(SectorSize.GIB_32).compile();
    private static final MemoryPlan PLAN = new MemoryPlan(List.of(CIRCUIT), CARD);

    @ParameterizedTest
    @ValueSource(doubles = {10.9, 11, 12, 15, 23.5, 40, 47.5, 55, 60, 79})
    void aPlanAllocatesWhatItSaysAndStaysWithinItsBudget(double gibibytes) {
        long budget = (long) (gibibytes * GIB);
        MemoryPlan.Choice choice = PLAN.choose(budget);
        Region card = Region.imaginary();
        PLAN.allocate(
                choice,
                bytes -> card.take(Math.ceilDiv(bytes, Session.GRANULE) * Session.GRANULE)
                        .slice(0, bytes));

        assertThat(card.neededBytes() + MemoryPlan.DRIVER_BYTES)
                .isEqualTo(PLAN.use(choice).deviceBytes())
                .isLessThanOrEqualTo(budget);
    }

    @Test
    void anEightyGigabyteCardStreamsNothing() {
        assertThat(PLAN.use(PLAN.choose(79 * GIB)).streamedSrsBytes()).isZero();
    }

    @Test
    void whatStreamsIsWhatANodeReadsAndDoesNotKeep() {
        SrsLayout srs = SrsLayout.of(CIRCUIT);
        MemoryUse use = PLAN.use(PLAN.choose(15 * GIB));

        assertThat(use.residentSrsBytes() + use.streamedSrsBytes()).isEqualTo(srs.bytes() - srs.bytes(Section.B1));
    }

    @Test
    void aTwentyFourGigabyteCardKeepsAllOfH() {
        assertThat(PLAN.choose(47 * GIB / 2).residentBytes(CIRCUIT, Section.H))
                .isEqualTo(SrsLayout.of(CIRCUIT).bytes(Section.H));
    }

    @Test
    void windowPoStIsResidentOnEightyGigabytesAndStreamsOnSixteen() {
        Circuit window = CircuitId.parse("window-32GiB").compile();
        MemoryPlan plan = new MemoryPlan(List.of(window), CARD);

        assertThat(plan.use(plan.choose(78 * GIB)).streamedSrsBytes()).isZero();
        assertThat(plan.use(plan.choose(15 * GIB)).streamedSrsBytes()).isPositive();
        assertThat(plan.choose(15 * GIB).slots(window)).isEqualTo(2);
    }

    @Test
    void aCardThatIsTooSmallIsRefusedWithTheSizes() {
        assertThatThrownBy(() -> PLAN.choose(8 * GIB))
                .isInstanceOf(DeviceException.class)
                .hasMessageMatching(
                        "Some card is too small for porep-32GiB: that needs 10\\.\\d GiB .* 8\\.0 GiB may be used");
    }
}
