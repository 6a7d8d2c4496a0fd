package io.sealgrid.kernels.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.internal.driver.Context;
import io.sealgrid.kernels.internal.driver.Driver;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;

/**
 * A GPU that the driver sees. Listing cards does not open them.
 *
 * @param ordinal its place among the visible GPUs
 * @param architecture 90 for sm_90
 */
public record GpuCard(int ordinal, DeviceInfo info, int architecture, int multiprocessors, String pciBusId) {
    /**
     * At least one.
     *
     * @throws DeviceException that says why there is none
     */
    public static List<GpuCard> all() {
        return IntStream.range(0, Driver.start()).mapToObj(GpuCard::describe).toList();
    }

    /** The memory that all processes together hold on the card now. */
    public long usedBytes() {
        try (Context context = new Context(Driver.device(ordinal))) {
            return info.memoryBytes() - context.freeBytes();
        }
    }

    private static GpuCard describe(int ordinal) {
        CUdevice device = Driver.device(ordinal);
        String action = "describing GPU " + ordinal;
        CUuuid uuid = new CUuuid();
        Driver.check(JCudaDriver.cuDeviceGetUuid(uuid, device), action);
        byte[] name = new byte[256];
        Driver.check(JCudaDriver.cuDeviceGetName(name, name.length, device), action);
        long[] memory = {0};
        Driver.check(JCudaDriver.cuDeviceTotalMem(memory, device), action);
        String[] busId = {""};
        Driver.check(JCudaDriver.cuDeviceGetPCIBusId(busId, 32, device), action);

        ByteBuffer id = ByteBuffer.wrap(uuid.bytes);
        String text = new String(name, UTF_8);
        return new GpuCard(
                ordinal,
                new DeviceInfo(
                        "GPU-" + new UUID(id.getLong(), id.getLong()),
                        text.substring(0, text.indexOf(0)),
                        memory[0],
                        true),
                10 * attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                        + attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                busId[0]);
    }

    private static int attribute(CUdevice device, int attribute) {
        int[] value = {0};
        Driver.check(JCudaDriver.cuDeviceGetAttribute(value, attribute, device), "reading an attribute of a GPU");
        return value[0];
    }
}
