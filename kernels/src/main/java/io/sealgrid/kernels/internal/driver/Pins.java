package io.sealgrid.kernels.internal.driver;

import static java.util.Objects.requireNonNull;

import io.sealgrid.proofs.host.Sizes;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import jcuda.driver.JCudaDriver;

/** Pins host memory once for all GPUs of the process, however many of them use it. */
public final class Pins {
    /** A pin dies with the context that made it, so it keeps a share in that context. */
    private record Pin(Context owner, int users) {}

    private static final Map<Long, Pin> BY_ADDRESS = new HashMap<>();

    private Pins() {}

    public static synchronized void acquire(MemorySegment memory, Context context) {
        Pin pin = BY_ADDRESS.get(memory.address());
        if (pin == null) {
            Driver.check(
                    JCudaDriver.cuMemHostRegister(
                            Driver.pointer(memory), memory.byteSize(), JCudaDriver.CU_MEMHOSTREGISTER_PORTABLE),
                    "pinning " + Sizes.format(memory.byteSize()) + " of host memory");
            pin = new Pin(context.share(), 0);
        }
        BY_ADDRESS.put(memory.address(), new Pin(pin.owner(), pin.users() + 1));
    }

    /** May leave the calling thread in another GPU's context. */
    public static synchronized void release(MemorySegment memory) {
        Pin pin = requireNonNull(BY_ADDRESS.remove(memory.address()));
        if (pin.users() > 1) {
            BY_ADDRESS.put(memory.address(), new Pin(pin.owner(), pin.users() - 1));
            return;
        }
        try (Context owner = pin.owner()) {
            owner.enter();
            JCudaDriver.cuMemHostUnregister(Driver.pointer(memory));
        }
    }
}
