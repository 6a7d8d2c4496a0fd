package io.sealgrid.kernels.internal.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.sector.SectorSize;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans for a 32 GiB sector. */
class MemoryPlanTest {
    private static final long GIB = 1L << 30;
    private static final Card CARD = new Card(0, "Some card", 90, 132, "");
    private static final AffineUse AFFINE = AffineUse.in(Set.of(Group.values()));

    private static final Circuit CIRCUIT = CircuitId.porep(SectorSize.GIB_32).compile();
    private static final KeyLayout KEY = KeyLayout.withoutB1(CIRCUIT);
    private static final MemoryPlan PLAN = new MemoryPlan(List.of(KEY), CARD);
    private static final MemoryPlan DERIVED = new MemoryPlan(List.of(new KeyLayout(CIRCUIT, true, false)), CARD);

    @ParameterizedTest
    @ValueSource(doubles = {8, 10.9, 11, 12, 15, 23.5, 40, 47.5, 55, 60, 79})
    void aPlanAllocatesWhatItSaysAndStaysWithinItsBudget(double gibibytes) {
        long budget = (long) (gibibytes * GIB);
        for (MemoryPlan plan : List.of(PLAN, DERIVED)) {
            for (AffineUse affine : List.of(AffineUse.NEVER, AFFINE)) {
                MemoryPlan.Choice choice = plan.choose(budget, affine);
                Region card = Region.imaginary();
                plan.allocate(
                        choice,
                        bytes -> card.take(Math.ceilDiv(bytes, Session.GRANULE) * Session.GRANULE)
                                .slice(0, bytes),
                        _ -> MemorySegment.NULL);

                assertThat(card.neededBytes() + MemoryPlan.DRIVER_BYTES)
                        .isEqualTo(plan.use(choice).deviceBytes())
                        .isLessThanOrEqualTo(budget);
            }
        }
    }

    @Test
    void anEightyGigabyteCardStreamsNothing() {
        assertThat(PLAN.use(PLAN.choose(79 * GIB, AFFINE)).streamedSrsBytes()).isZero();
    }

    @Test
    void whatStreamsIsWhatANodeReadsAndDoesNotKeep() {
        SrsLayout srs = SrsLayout.of(CIRCUIT);
        MemoryUse use = PLAN.use(PLAN.choose(15 * GIB, AFFINE));

        assertThat(use.residentSrsBytes() + use.streamedSrsBytes()).isEqualTo(srs.bytes() - srs.bytes(Section.B1));
    }

    @Test
    void aTwentyFourGigabyteCardKeepsAllOfH() {
        assertThat(PLAN.choose(47 * GIB / 2, AffineUse.NEVER).residentBytes(KEY, Section.H))
                .isEqualTo(SrsLayout.of(CIRCUIT).bytes(Section.H));
    }

    @Test
    void fifteenGibibytesLeaveRoomForAffineAdditions() {
        assertThat(DERIVED.choose(15 * GIB, AFFINE).saving().suitsAffine()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"15, true", "24, false", "79, false"})
    void hIsUploadedDuringTheQuotientUnlessResidentPointsComeFirst(int gibibytes, boolean early) {
        assertThat(feedsEarly(DERIVED.choose(gibibytes * GIB, AFFINE))).isEqualTo(early);
    }

    @Test
    void hWaitsForTheQuotientWhereItsBuffersLieInTheOnlySpareVector() {
        assertThat(feedsEarly(DERIVED.streaming(MemorySaving.MOST, AFFINE, 0))).isFalse();
    }

    private static boolean feedsEarly(MemoryPlan.Choice choice) {
        MemoryPlan.Layout layout = DERIVED.allocate(choice, Region.imaginary(), _ -> MemorySegment.NULL);
        return Iterables.getOnlyElement(layout.schedules().values()).feedsEarly();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void windowPoStIsResidentOnEightyGigabytesAndStreamsOnTwelve(boolean derived) {
        Circuit window = CircuitId.parse("window-32GiB").compile();
        MemoryPlan plan = new MemoryPlan(List.of(new KeyLayout(window, derived, false)), CARD);

        assertThat(plan.groupsOfLargeMsms()).containsExactlyInAnyOrder(Group.values());
        assertThat(plan.choose(78 * GIB, AFFINE).saving()).isEqualTo(MemorySaving.SLIGHT);
        assertThat(plan.use(plan.choose(78 * GIB, AFFINE)).streamedSrsBytes()).isZero();
        assertThat(plan.use(plan.choose(15 * GIB, AFFINE)).streamedSrsBytes()).isPositive();
        assertThat(plan.choose(15 * GIB, AFFINE).slots(window)).isEqualTo(2);
        assertThat(plan.choose(11 * GIB, AFFINE).saving()).isEqualTo(MemorySaving.ALL);
    }

    @Test
    void aSmallCircuitNeedsNoTrialOfAffineAdditions() {
        KeyLayout winning = KeyLayout.withoutB1(CircuitId.parse("winning-32GiB").compile());

        assertThat(new MemoryPlan(List.of(winning), CARD).groupsOfLargeMsms()).isEmpty();
    }

    @Test
    void aCardThatIsTooSmallIsRefusedWithTheSizes() {
        assertThatThrownBy(() -> PLAN.choose(6 * GIB, AFFINE))
                .isInstanceOf(DeviceException.class)
                .hasMessageMatching(
                        "Some card is too small for porep-32GiB: that needs 7\\.\\d GiB .* 6\\.0 GiB may be used");
    }
}
