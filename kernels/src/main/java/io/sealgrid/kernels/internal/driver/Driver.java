package io.sealgrid.kernels.internal.driver;

import io.sealgrid.kernels.DeviceException;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import jcuda.Pointer;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** What all calls into the NVIDIA driver share: start-up, errors and pointers. */
public final class Driver {
    /** Errors that are newer than JCuda. */
    private static final int CONTAINED = 226;

    private static final int TENSOR_MEMORY_LEAK = 721;

    /** After these the driver fails every call; cuda.h says of most that "the process must be terminated". */
    private static final Set<Integer> STICKY_ERRORS = Set.of(
            CUresult.CUDA_ERROR_ECC_UNCORRECTABLE,
            CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,
            CUresult.CUDA_ERROR_LAUNCH_TIMEOUT,
            CUresult.CUDA_ERROR_ASSERT,
            CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR,
            CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION,
            CUresult.CUDA_ERROR_MISALIGNED_ADDRESS,
            CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE,
            CUresult.CUDA_ERROR_INVALID_PC,
            CUresult.CUDA_ERROR_LAUNCH_FAILED,
            CUresult.CUDA_ERROR_MPS_CLIENT_TERMINATED,
            CUresult.CUDA_ERROR_EXTERNAL_DEVICE,
            CONTAINED,
            TENSOR_MEMORY_LEAK,
            CUresult.CUDA_ERROR_UNKNOWN);

    private Driver() {}

    /** The number of visible GPUs, at least one. */
    public static int start() {
        JCudaLibrary.load();
        check(JCudaDriver.cuInit(0), "starting the NVIDIA driver");
        int[] count = {0};
        check(JCudaDriver.cuDeviceGetCount(count), "counting the GPUs");
        if (count[0] == 0) {
            throw new DeviceException("the NVIDIA driver sees no GPU");
        }
        return count[0];
    }

    public static CUdevice device(int ordinal) {
        CUdevice device = new CUdevice();
        check(JCudaDriver.cuDeviceGet(device, ordinal), "finding GPU " + ordinal);
        return device;
    }

    public static void check(int result, String action) {
        if (result != CUresult.CUDA_SUCCESS) {
            throw new DeviceException(action + " failed with " + name(result), STICKY_ERRORS.contains(result));
        }
    }

    private static String name(int result) {
        return switch (result) {
            case CONTAINED -> "CUDA_ERROR_CONTAINED";
            case TENSOR_MEMORY_LEAK -> "CUDA_ERROR_TENSOR_MEMORY_LEAK";
            default -> CUresult.stringFor(result);
        };
    }

    /** Only the buffer's address reaches the driver, so a short view serves a segment of any length. */
    static Pointer pointer(MemorySegment host) {
        return Pointer.to(host.asSlice(0, 1).asByteBuffer());
    }

    static CUdeviceptr pointer(DeviceBuffer buffer) {
        return new CUdeviceptr().withByteOffset(buffer.address());
    }
}
