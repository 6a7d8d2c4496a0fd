package io.sealgrid.kernels.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.cuda.CudaDevice;
import io.sealgrid.kernels.cuda.GpuCard;
import io.sealgrid.proofs.InvalidInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DevicesTest {
    private static final List<GpuCard> CARDS = List.of(card(0, "GPU-aa11"), card(1, "GPU-aa22"), card(2, "GPU-bb33"));

    private static GpuCard card(int ordinal, String uuid) {
        return new GpuCard(ordinal, new DeviceInfo(uuid, "Some card", 1, true), 90, 1, "");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"all|0 1 2", "2,0|2 0", "GPU-aa22|1", "gpu-BB, 0|2 0", "1,GPU-aa22|1"})
    void cardsAreChosenByOrdinalOrUuid(String selection, String ordinals) {
        assertThat(Devices.select(selection, CARDS, card -> card.info().id()).stream()
                        .map(card -> String.valueOf(card.ordinal())))
                .containsExactly(ordinals.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"3", "", "0,", "GPU-aa", "GPU-", "0,cpu", "-1"})
    void anUnclearChoiceIsRefusedWithTheCardsThatThereAre(String selection) {
        assertThatThrownBy(() ->
                        Devices.select(selection, CARDS, card -> card.info().id()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("2 (GPU-bb33, Some card)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MIG-cc44", "GPU-dd55"})
    void aSliceIsChosenByItsOwnUuidOrByItsCards(String selection) {
        List<GpuCard> slice = List.of(card(0, "MIG-cc44"));

        assertThat(Devices.select(selection, slice, _ -> "GPU-dd55")).isEqualTo(slice);
    }

    @Test
    void theCpuNeverStandsInForAGpuThatWasAskedFor() {
        assumeTrue(CudaDevice.noneExpected(), "needs a host without a GPU");

        assertThatThrownBy(() -> Devices.open("all"))
                .isInstanceOf(DeviceException.class)
                .hasMessageContaining(Devices.whyNoGpu().orElseThrow());
        assertThat(Devices.open("auto")).singleElement().isInstanceOf(CpuDevice.class);
    }
}
