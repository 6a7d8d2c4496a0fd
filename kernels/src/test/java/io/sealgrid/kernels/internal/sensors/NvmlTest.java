package io.sealgrid.kernels.internal.sensors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NvmlTest {
    /** One card that does not tell its limit, behind the signatures of {@code nvml.h}. */
    private static final String DOUBLE = """
            static int card;
            extern "C" {
            int nvmlInit_v2() { return 0; }
            int nvmlDeviceGetHandleByUUID(const char *uuid, void **out) {
              *out = &card;
              return __builtin_strcmp(uuid, "GPU-1") == 0 ? 0 : 6;
            }
            int nvmlDeviceGetTemperature(void *of, int sensor, unsigned *out) { *out = 71; return of != &card || sensor; }
            int nvmlDeviceGetPowerUsage(void *of, unsigned *out) { *out = 412500; return of != &card; }
            int nvmlDeviceGetEnforcedPowerLimit(void *, unsigned *) { return 3; }
            }
            """;

    @Test
    void readsWhatACardMeasures(@TempDir Path folder) throws IOException, InterruptedException {
        Path source = Files.writeString(folder.resolve("nvml.cpp"), DOUBLE);
        String library = folder.resolve("nvml.so").toString();
        assertThat(Nvml.open(library)).isEmpty();
        assertThat(compile(source, library).waitFor()).isZero();

        Nvml nvml = Nvml.open(library).orElseThrow();

        assertThat(nvml.read("GPU-1"))
                .contains(new Nvml.Reading(OptionalInt.of(71), OptionalInt.of(412_500), OptionalInt.empty()));
        assertThat(nvml.read("GPU-2")).isEmpty();
    }

    private static Process compile(Path source, String library) {
        try {
            return new ProcessBuilder("g++", "-shared", "-fPIC", "-o", library, source.toString()).start();
        } catch (IOException absent) {
            return abort("g++ was not found");
        }
    }
}
