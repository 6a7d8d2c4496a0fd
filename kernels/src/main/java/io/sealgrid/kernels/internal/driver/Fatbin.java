package io.sealgrid.kernels.internal.driver;

import io.sealgrid.kernels.DeviceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The compiled kernels, which the build puts into the jar if it finds nvcc. */
public final class Fatbin {
    private static final String RESOURCE = "/io/sealgrid/kernels/cuda/kernels.fatbin";

    private Fatbin() {}

    public static boolean isBuilt() {
        return Fatbin.class.getResource(RESOURCE) != null;
    }

    public static byte[] read() {
        try (InputStream in = Fatbin.class.getResourceAsStream(RESOURCE)) {
            if (in == null) {
                throw new DeviceException("the CUDA back end was not built, because nvcc 12.8 or newer was not found");
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
