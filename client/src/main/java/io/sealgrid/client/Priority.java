package io.sealgrid.client;

import java.time.Duration;

/**
 * How soon a sector gets devices, among those of all clients. Each step up counts as five minutes already waited, so a
 * higher priority goes first and a lower one is overtaken for a bounded time. More priorities may be added.
 */
public enum Priority {
    /** Overtaken by normal work that comes within five minutes after it, and by high within ten. */
    LOW,
    /** The default. */
    NORMAL,
    /** Goes before normal work that has waited less than five minutes. */
    HIGH;

    Duration headStart() {
        return Duration.ofMinutes(
                switch (this) {
                    case LOW -> 0;
                    case NORMAL -> 5;
                    case HIGH -> 10;
                });
    }
}
