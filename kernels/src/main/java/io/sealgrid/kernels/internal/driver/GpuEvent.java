package io.sealgrid.kernels.internal.driver;

import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;

/** A point in a stream's work. One that was never recorded counts as reached. */
public final class GpuEvent {
    final CUevent handle = new CUevent();

    GpuEvent() {
        Driver.check(JCudaDriver.cuEventCreate(handle, CUevent_flags.CU_EVENT_BLOCKING_SYNC), "creating an event");
    }

    public void await() {
        Driver.check(JCudaDriver.cuEventSynchronize(handle), "the GPU's work");
    }

    /** Like {@link #await}, but leaves a failure to be reported by a later call. */
    public void drain() {
        JCudaDriver.cuEventSynchronize(handle);
    }

    /** Both must have been reached. */
    public long nanosUntil(GpuEvent later) {
        float[] millis = {0};
        Driver.check(JCudaDriver.cuEventElapsedTime(millis, handle, later.handle), "timing the GPU");
        return (long) (millis[0] * 1e6);
    }

    void destroy() {
        JCudaDriver.cuEventDestroy(handle);
    }
}
