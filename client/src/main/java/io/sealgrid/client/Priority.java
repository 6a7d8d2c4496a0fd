package io.sealgrid.client;

import io.sealgrid.proofs.Api;
import java.time.Duration;

/**
 * How soon a sector gets devices, among those of all clients. Each step up counts as five minutes already waited, so a
 * higher priority goes first and a lower one is overtaken for a bounded time. More priorities may be added.
 */
@Api
public enum Priority {
    /** Overtaken by normal work that comes within five minutes after it, and by high within ten. */
    LOW,
    /** The default. */
    NORMAL,
    /** Goes before normal work that has waited less than five minutes. */
    HIGH;

    /** {@return the time that work of this priority counts as having waited when it is submitted} */
    public Duration headStart() {
        return Duration.ofMinutes(
                switch (this) {
                    case LOW -> 0;
                    case NORMAL -> 5;
                    case HIGH -> 10;
                });
    }
}
