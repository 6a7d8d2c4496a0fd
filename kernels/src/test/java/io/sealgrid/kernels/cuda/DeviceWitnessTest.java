package io.sealgrid.kernels.cuda;

import static io.sealgrid.proofs.testing.Damage.plusOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.internal.checks.CheckBench;
import io.sealgrid.kernels.internal.circuit.CircuitTables;
import io.sealgrid.kernels.internal.circuit.WitnessFeed;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.UnsatisfiedException;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.testing.ReferenceFiles;
import io.sealgrid.proofs.testing.Witnesses;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PoSt's witnesses on the emulated GPU. */
class DeviceWitnessTest {
    private static final ProofJob WINDOW = ReferenceFiles.readJob("window-2KiB");
    private static final Circuit CIRCUIT = WINDOW.circuit().compile();
    private static final Assignment GOOD = WINDOW.partitions().getFirst();

    @ParameterizedTest
    @ValueSource(strings = {"window-2KiB-padded", "window-512MiB", "winning-8MiB", "winning-64GiB"})
    void isThatOfTheCpu(String name) {
        ProofJob job = ReferenceFiles.readJob(name);
        try (CudaDevice device = Emulator.open(0)) {
            assertThatCode(() -> KernelChecks.compareWitness(
                            device, job.circuit().compile(), job.partitions().getFirst()))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void onlyPoStHasFormulas() {
        assertThat(Stream.of("porep", "snap", "window", "winning")
                        .filter(kind ->
                                CircuitId.parse(kind + "-2KiB").compile().hasFormulas()))
                .containsExactly("window", "winning");
    }

    @Test
    void anyDamageIsNamedAsOnTheCpu() {
        List<Assignment> damaged = new ArrayList<>();
        for (int i = 0; i < GOOD.inputs().size(); i += 5) {
            damaged.add(new Assignment(plusOne(GOOD.inputs(), i), GOOD.advice()));
        }
        for (int i = 0; i < GOOD.advice().size(); i += 13) {
            damaged.add(new Assignment(GOOD.inputs(), plusOne(GOOD.advice(), i)));
            // With a second fault, which the GPU meets in an earlier wave.
            damaged.add(new Assignment(plusOne(GOOD.inputs(), GOOD.inputs().size() - 1), plusOne(GOOD.advice(), i)));
        }
        try (CudaDevice device = Emulator.open(0)) {
            for (Assignment bad : damaged) {
                assertThatThrownBy(() -> feed(device, bad, bad))
                        .isInstanceOf(UnsatisfiedException.class)
                        .hasMessage(catchThrowable(() -> Witnesses.solve(CIRCUIT, bad))
                                .getMessage());
            }
        }
    }

    @Test
    void valuesThatAreDamagedOnTheWayAreTheDevicesFault() {
        Assignment arrived = new Assignment(GOOD.inputs(), plusOne(GOOD.advice(), 0));
        try (CudaDevice device = Emulator.open(0)) {
            assertThatThrownBy(() -> feed(device, GOOD, arrived))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContaining("holds on the CPU");
        }
    }

    @Test
    void badInputHarmsNoPartitionAroundIt() {
        CircuitBuilder circuit = new CircuitBuilder();
        Numbers.requireEqual(circuit, Numbers.input(circuit), Numbers.advice(circuit), "differs");
        TestKey secrets = TestKey.fromLabel("formulas");
        try (ProvingKey key = TestSetup.generate(
                        circuit.build("equal"), secrets, new CpuDevice(), Placement.FIRST_TOUCH, Progress.NONE);
                CudaDevice device = Emulator.open(0);
                Prover prover = device.start(List.of(key), ProverOptions.defaults())) {
            List<Fr> inputs = List.of(Fr.of(7));
            List<CompletableFuture<PartitionProof>> proofs = Stream.of(7, 8, 7)
                    .map(advice ->
                            prover.submit(key, new Assignment(inputs, List.of(Fr.of(advice))), secrets.blinding()))
                    .toList();

            assertThatThrownBy(proofs.get(1)::join).hasCauseInstanceOf(UnsatisfiedException.class);
            assertThat(List.of(proofs.getFirst(), proofs.getLast()))
                    .allMatch(proof ->
                            new Verifier(key.srs().vk()).verify(proof.join().proof(), inputs));
        }
    }

    private static void feed(CudaDevice device, Assignment sent, Assignment arrived) {
        try (CheckBench bench = new CheckBench(device.gpu())) {
            WitnessFeed feed = CircuitTables.of(KeyLayout.whole(CIRCUIT))
                    .placeWitnessFeed(device.gpu().card(), bench.session);
            feed.load(bench.stream);
            MemorySegment host = bench.allocate(WitnessFeed.hostBytes(CIRCUIT));
            feed.prepare(arrived, host, Runnable::run);
            feed.feed(bench.timeline, sent, host, bench.session.take(Witness.bytes(CIRCUIT)), bench.session.newEvent());
        }
    }
}
