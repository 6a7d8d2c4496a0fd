package io.sealgrid.client.messages;

import java.util.Locale;

/** Whether a device takes work. */
public enum DeviceState {
    SERVING,
    /** Takes no more, and finishes what it has. */
    DRAINING,
    /** Idle until it is resumed, with its memory still loaded. */
    DRAINED,
    /** Idle until it is resumed, with its memory free. */
    PAUSED,
    /** Has failed, and returns once it passes the self-test. */
    QUARANTINED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
