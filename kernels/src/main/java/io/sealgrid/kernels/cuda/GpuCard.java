package io.sealgrid.kernels.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.internal.driver.Context;
import io.sealgrid.kernels.internal.driver.Driver;
import io.sealgrid.kernels.internal.driver.DriverLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.JCudaDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A GPU that the driver sees. Listing cards does not open them.
 *
 * @param ordinal its place among the visible GPUs
 * @param architecture 90 for sm_90
 */
public record GpuCard(int ordinal, DeviceInfo info, int architecture, int multiprocessors, String pciBusId) {
    private static final Logger LOG = LoggerFactory.getLogger(GpuCard.class);
    private static final Set<String> WARNINGS = ConcurrentHashMap.newKeySet();

    /**
     * At least one, each with an id of its own. One that the driver cannot describe is left out, with a warning.
     *
     * @throws DeviceException that says why there is none
     */
    public static List<GpuCard> all() {
        int count = Driver.start();
        List<GpuCard> cards = new ArrayList<>();
        for (int ordinal = 0; ordinal < count; ordinal++) {
            try {
                cards.add(describe(ordinal));
            } catch (DeviceException failure) {
                if (cards.isEmpty() && ordinal == count - 1) {
                    throw failure;
                }
                warnOnce("GPU %d is left out: %s".formatted(ordinal, failure.getMessage()));
            }
        }
        return cards.stream().map(card -> card.toldApartFrom(cards)).toList();
    }

    /** The memory that all processes together hold on the card now. */
    public long usedBytes() {
        try (Context context = new Context(Driver.device(ordinal))) {
            return info.memoryBytes() - context.freeBytes();
        }
    }

    /** Some virtual GPUs share a UUID. */
    private GpuCard toldApartFrom(List<GpuCard> cards) {
        if (cards.stream().filter(card -> card.info.id().equals(info.id())).count() == 1) {
            return this;
        }
        warnOnce("several GPUs have the id %s, so each gets its number added".formatted(info.id()));
        DeviceInfo numbered = new DeviceInfo(info.id() + "-" + ordinal, info.name(), info.memoryBytes(), true);
        return new GpuCard(ordinal, numbered, architecture, multiprocessors, pciBusId);
    }

    private static void warnOnce(String warning) {
        if (WARNINGS.add(warning)) {
            LOG.warn("{}", warning);
        }
    }

    private static GpuCard describe(int ordinal) {
        CUdevice device = Driver.device(ordinal);
        String action = "describing GPU " + ordinal;

        byte[] name = new byte[256];
        Driver.check(JCudaDriver.cuDeviceGetName(name, name.length, device), action);
        long[] memory = {0};
        Driver.check(JCudaDriver.cuDeviceTotalMem(memory, device), action);
        String[] busId = {""};
        Driver.check(JCudaDriver.cuDeviceGetPCIBusId(busId, 32, device), action);

        String text = new String(name, UTF_8);
        return new GpuCard(
                ordinal,
                new DeviceInfo(DriverLibrary.deviceId(ordinal), text.substring(0, text.indexOf(0)), memory[0], true),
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
