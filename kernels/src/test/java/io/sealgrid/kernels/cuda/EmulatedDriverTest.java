package io.sealgrid.kernels.cuda;

import static io.sealgrid.kernels.cuda.TinyProofs.SMALL;
import static io.sealgrid.kernels.cuda.TinyProofs.assertValid;
import static io.sealgrid.kernels.cuda.TinyProofs.submit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.DriverLibrary;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.proofs.host.MemoryBlock;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver's own limits and faults: its start, the cards' names, errors that kill a card, and pins. */
class EmulatedDriverTest {
    private static final long GIB = 1L << 30;
    private static final String CARD = "a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0";

    @BeforeEach
    void mend() throws Throwable {
        Emulator.mend();
    }

    @ParameterizedTest
    @CsvSource({
        "226, CONTAINED",
        "700, ILLEGAL_ADDRESS",
        "721, TENSOR_MEMORY_LEAK",
        "810, MPS_CLIENT_TERMINATED",
        "911, EXTERNAL_DEVICE"
    })
    void aStickyErrorAsksForANewProcessAndCostsTheOtherCardNothing(int error, String name) throws Throwable {
        try (CudaDevice sound = Emulator.open(1)) {
            CudaDevice bad = Emulator.open(0);
            Runnable unpin = bad.pin(SMALL);
            Prover doomed = bad.start(List.of(SMALL), ProverOptions.defaults());
            Emulator.set("BAD_CARD", 0);
            Emulator.set("LAUNCH_RESULT", error);

            assertThatThrownBy(() -> submit(doomed, SMALL, 1).join())
                    .cause()
                    .hasMessageContaining("CUDA_ERROR_" + name)
                    .isInstanceOfSatisfying(
                            DeviceException.class,
                            fault -> assertThat(fault.needsRestart()).isTrue());

            doomed.close();
            try (Prover prover = sound.start(List.of(SMALL), ProverOptions.defaults())) {
                assertValid(SMALL, 2, submit(prover, SMALL, 2));
            }
            unpin.run();
            assertThat(Emulator.pins())
                    .as("a pin that outlived its memory would feed the card stale pages")
                    .isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, true", "803, true", "802, true", "804, true", "999, true", "100, false", "34, false"})
    void aDriverThatIsBrokenIsNotTakenForOneWithoutGpus(int result, boolean hasGpus) throws Throwable {
        Emulator.set("INIT_RESULT", result);

        assertThat(DriverLibrary.seesNoGpu()).isNotEqualTo(hasGpus);
    }

    @Test
    void aWholeCardAndEachSliceOfOneHaveTheirOwnNames() throws Throwable {
        assertThat(ids()).containsExactly("GPU-" + CARD, "GPU-" + CARD.replace('0', '1'));
        Emulator.set("MIG", 1);
        assertThat(ids()).containsExactly("MIG-" + CARD.replace('a', 'b'), "MIG-" + CARD.replace("a0", "b1"));
        assertThat(DriverLibrary.cardId(1)).isEqualTo("GPU-" + CARD);
        Emulator.set("MIG", 2);
        assertThat(ids()).containsExactly("GPU-" + CARD + "-0", "GPU-" + CARD + "-1");
    }

    @Test
    void aCardThatCannotBeDescribedHidesNoOther() throws Throwable {
        Emulator.set("BAD_CARD", 0);
        Emulator.set("DESCRIBE_RESULT", 999);

        assertThat(GpuCard.all()).extracting(GpuCard::ordinal).containsExactly(1);
    }

    @Test
    void largeMemoryIsPinnedInPiecesAndCopiedAcrossTheirSeams() throws Throwable {
        Emulator.set("LARGEST_PIN", 2 * GIB - 1);
        try (CudaDevice device = Emulator.open(0);
                MemoryBlock block = MemoryBlock.allocate(5 * GIB);
                Session session = new Session(device.gpu())) {
            session.pin(block.segment());
            assertThat(Emulator.pins()).isBetween(5L, 6L);
            long seam = GIB - block.segment().address() % GIB;
            MemorySegment source = block.segment().asSlice(seam - 8, 16);
            MemorySegment target = block.segment().asSlice(seam + GIB - 4, 16);
            source.copyFrom(MemorySegment.ofArray(new long[] {0x0102030405060708L, -2}));
            DeviceBuffer buffer = session.take(16);
            GpuStream stream = session.newStream(false);

            stream.upload(source, buffer);
            stream.download(buffer, target);
            stream.finish();

            assertThat(target.mismatch(source)).isEqualTo(-1);
        }
        assertThat(Emulator.pins()).isZero();
    }

    @Test
    void memoryThatCannotAllBePinnedKeepsNoPiece() throws Throwable {
        Emulator.set("PIN_LIMIT", 3 * GIB);
        try (CudaDevice device = Emulator.open(0);
                MemoryBlock block = MemoryBlock.allocate(5 * GIB);
                Session session = new Session(device.gpu())) {
            session.pin(block.segment());

            assertThat(Emulator.pins()).isZero();
        }
    }

    @Test
    void anSrsThatCannotBePinnedServesBothCardsAfterOneWarning() throws Throwable {
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try (CudaDevice first = Emulator.open(0);
                CudaDevice second = Emulator.open(1)) {
            System.setErr(new PrintStream(log, true, UTF_8));
            Emulator.set("PIN_LIMIT", 0);
            Runnable unpin = first.pin(SMALL);
            Emulator.mend();

            try (Prover resident = first.start(List.of(SMALL), ProverOptions.defaults());
                    Prover streaming = KernelChecks.startStreaming(second, List.of(SMALL), false)) {
                assertValid(SMALL, 1, submit(resident, SMALL, 1));
                assertValid(SMALL, 2, submit(streaming, SMALL, 2));
            }
            unpin.run();
        } finally {
            System.setErr(stderr);
        }
        assertThat(log.toString(UTF_8)).containsOnlyOnce("CUDA_ERROR_OUT_OF_MEMORY; going on unpinned");
        assertThat(Emulator.pins()).isZero();
    }

    private static List<String> ids() {
        return GpuCard.all().stream().map(card -> card.info().id()).toList();
    }
}
