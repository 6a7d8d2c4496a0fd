package io.sealgrid.kernels.internal.driver;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.proofs.host.Sizes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pins host memory once for all GPUs of the process, however many of them use it. It does so in pieces, since some kernels, such as
 * an unpatched Linux 6.11, refuse a pin of more than 2 GiB.
 */
public final class Pins {
    private static final Logger LOG = LoggerFactory.getLogger(Pins.class);
    private static final long PIECE_BYTES = 1L << 30;

    /** A pin dies with the context that made it, so it keeps a share in that context. It has no pieces if the driver refused. */
    private record Pin(Context owner, List<MemorySegment> pieces, int users) {
        Pin withUsers(int more) {
            return new Pin(owner, pieces, users + more);
        }
    }

    private static final Map<Long, Pin> BY_ADDRESS = new HashMap<>();

    private Pins() {}

    /**
     * Cuts memory at each address that is a multiple of the piece's size. The driver refuses a copy that spans two pins, and so a copy
     * can be cut at the same places without knowing what is pinned.
     */
    static List<MemorySegment> pieces(MemorySegment memory) {
        List<MemorySegment> pieces = new ArrayList<>();
        for (long at = 0; at < memory.byteSize(); at += pieces.getLast().byteSize()) {
            long toSeam = PIECE_BYTES - (memory.address() + at) % PIECE_BYTES;
            pieces.add(memory.asSlice(at, Math.min(toSeam, memory.byteSize() - at)));
        }
        return pieces;
    }

    /** For memory that only copies use. If the driver refuses, it stays unpinned, and they are slower. */
    public static void acquire(MemorySegment memory, Context context) {
        acquire(memory, context, false);
    }

    /** For memory that is of no use unless it is pinned. */
    static void require(MemorySegment memory, Context context) {
        acquire(memory, context, true);
    }

    /** May leave the calling thread in another GPU's context. */
    public static synchronized void release(MemorySegment memory) {
        Pin pin = requireNonNull(BY_ADDRESS.remove(memory.address()));
        if (pin.users() > 1) {
            BY_ADDRESS.put(memory.address(), pin.withUsers(-1));
            return;
        }
        try (Context owner = pin.owner()) {
            unregister(pin.pieces(), owner);
        }
    }

    private static synchronized void acquire(MemorySegment memory, Context context, boolean required) {
        Pin pin = BY_ADDRESS.get(memory.address());
        if (pin == null) {
            List<MemorySegment> pieces = register(memory, context, required);
            pin = new Pin(context.share(), pieces, 0);
        }
        BY_ADDRESS.put(memory.address(), pin.withUsers(1));
    }

    /** All the pieces or none, which leaves room for the pins that are required. */
    private static List<MemorySegment> register(MemorySegment memory, Context context, boolean required) {
        String action = "pinning " + Sizes.format(memory.byteSize()) + " of host memory";
        List<MemorySegment> pinned = new ArrayList<>();
        try {
            for (MemorySegment piece : pieces(memory)) {
                int result = JCudaDriver.cuMemHostRegister(
                        Driver.pointer(piece), piece.byteSize(), JCudaDriver.CU_MEMHOSTREGISTER_PORTABLE);
                if (result == CUresult.CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED) {
                    // Copies would then go to the pages that were at this address before.
                    throw new DeviceException(action + " met a pin that a failed GPU has left behind", true);
                }
                Driver.check(result, action);
                pinned.add(piece);
            }
            return pinned;
        } catch (DeviceException refusal) {
            unregister(pinned, context);
            if (required || refusal.needsRestart()) {
                throw refusal;
            }
            LOG.warn("{}; going on unpinned, so uploads of it are slower", refusal.getMessage());
            return List.of();
        }
    }

    /** A GPU that has failed can undo nothing, so the others are then asked: the pins are portable. */
    private static void unregister(List<MemorySegment> pieces, Context owner) {
        for (MemorySegment piece : pieces) {
            if (!unregisters(owner, piece)
                    && Context.allOpen().stream().noneMatch(other -> unregisters(other, piece))) {
                LOG.debug("no GPU is left to undo a pin");
            }
        }
    }

    private static boolean unregisters(Context context, MemorySegment piece) {
        return context.tryEnter() && JCudaDriver.cuMemHostUnregister(Driver.pointer(piece)) == CUresult.CUDA_SUCCESS;
    }
}
