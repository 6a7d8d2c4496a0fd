package io.sealgrid.kernels;

/** A device is missing, too small or has failed. The job is not to blame. */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean needsRestart;

    public DeviceException(String message) {
        this(message, false);
    }

    public DeviceException(String message, boolean needsRestart) {
        super(message);
        this.needsRestart = needsRestart;
    }

    public DeviceException(String message, Throwable cause) {
        super(message, cause);
        needsRestart = cause instanceof DeviceException device && device.needsRestart;
    }

    /** Whether the device is lost to this process, so that only a new one can use it again. */
    public boolean needsRestart() {
        return needsRestart;
    }
}
