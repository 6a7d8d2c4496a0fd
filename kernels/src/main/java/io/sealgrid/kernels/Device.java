package io.sealgrid.kernels;

import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongConsumer;

/** Something that can prove: one GPU, or the host's processors. */
public interface Device extends AutoCloseable {
    DeviceInfo info();

    /**
     * Says early, before any SRS is loaded, whether {@link #start} would find the device too small.
     *
     * @throws DeviceException with the sizes
     */
    default void requireRoom(List<Circuit> circuits, ProverOptions options) {}

    /** The host memory that one partition's witness takes on its way to this device. */
    default long witnessBytes(Circuit circuit) {
        return Witness.bytes(circuit);
    }

    /**
     * Plans the device's memory for these keys and loads what stays resident. The keys must outlive the prover. Several
     * provers may run at once.
     *
     * @throws DeviceException if the device is too small, with the sizes
     */
    Prover start(List<ProvingKey> keys, ProverOptions options);

    /**
     * Keeps a key's host memory ready for this host's devices while no prover has it, so that the next one starts sooner.
     *
     * @return undoes that, and must run before the key is closed
     */
    default Runnable pin(ProvingKey key) {
        return () -> {};
    }

    /**
     * The heavy step of a test setup. Each affine slot of {@code points} starts with a scalar in Montgomery form, and is
     * replaced by that multiple of the group's generator.
     *
     * @param pointsDone told the size of each finished batch, from any thread
     */
    void exponentiate(Group group, MemorySegment points, LongConsumer pointsDone);

    /** Takes what deriving a key needs of the device, within the options' limit. The caller closes it. */
    default PointMath openPointMath(ProverOptions options) {
        throw new DeviceException(info().name() + " cannot derive keys");
    }

    /** Close the device's provers first. */
    @Override
    void close();
}
