package io.sealgrid.kernels.internal.driver;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.driver.JCudaDriver;

/**
 * Loads JCuda's native library from a private folder. Left alone, JCuda unpacks it under a fixed name in the temporary
 * folder and trusts any file that is there: another user's, or one that a second process is still writing.
 */
final class JCudaLibrary {
    private static final String TEMPORARY_FOLDER = "java.io.tmpdir";

    private static boolean loaded;

    private JCudaLibrary() {}

    static synchronized void load() {
        if (loaded) {
            return;
        }
        String shared = System.getProperty(TEMPORARY_FOLDER);
        try {
            Path own = Files.createTempDirectory("sealgrid-jcuda-");
            try {
                // JCuda has no other setting. The JDK's own temporary files keep the value from its start.
                System.setProperty(TEMPORARY_FOLDER, own.toString());
                JCudaDriver.setExceptionsEnabled(false);
                loaded = true;
            } finally {
                System.setProperty(TEMPORARY_FOLDER, shared);
                MoreFiles.deleteRecursively(own, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new DeviceException(
                    "cannot unpack JCuda in java.io.tmpdir (now %s): %s".formatted(shared, FileFailures.describe(e)),
                    e);
        } catch (LinkageError e) {
            throw new DeviceException("the NVIDIA driver (libcuda.so.1, for Linux on x86-64) is not installed", e);
        }
    }
}
