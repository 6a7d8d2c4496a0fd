package io.sealgrid.kernels.internal.driver;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUcontext;
import jcuda.driver.CUctx_flags;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** A share in a GPU's primary context. A thread must {@link #enter} it before any other call for that GPU. */
public final class Context implements AutoCloseable {
    private static final Set<Context> OPEN = ConcurrentHashMap.newKeySet();

    private final CUdevice device;
    private final CUcontext handle = new CUcontext();

    public Context(CUdevice device) {
        this.device = device;
        // By default a thread that waits for the GPU spins, which would cost a core.
        Driver.check(
                JCudaDriver.cuDevicePrimaryCtxSetFlags(device, CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC),
                "configuring the GPU");
        Driver.check(JCudaDriver.cuDevicePrimaryCtxRetain(handle, device), "opening the GPU");
        OPEN.add(this);
    }

    static List<Context> allOpen() {
        return List.copyOf(OPEN);
    }

    Context share() {
        return new Context(device);
    }

    public void enter() {
        Driver.check(JCudaDriver.cuCtxSetCurrent(handle), "selecting the GPU");
    }

    /** For cleaning up, which must go on after the GPU has failed. Returns whether it is sound. */
    boolean tryEnter() {
        return JCudaDriver.cuCtxSetCurrent(handle) == CUresult.CUDA_SUCCESS;
    }

    public long freeBytes() {
        enter();
        long[] free = {0};
        Driver.check(JCudaDriver.cuMemGetInfo(free, new long[1]), "reading the GPU's free memory");
        return free[0];
    }

    @Override
    public void close() {
        OPEN.remove(this);
        JCudaDriver.cuDevicePrimaryCtxRelease(device);
    }
}
