package io.sealgrid.client.messages;

import java.time.Duration;

/** What a kind of proof can afford to wait. It goes before any priority that a user sets. The least urgent is first. */
public enum Urgency {
    /** Sealing and SnapDeals, which have hours. */
    ROUTINE,
    /** Window PoSt, which has half an hour. */
    WINDOW,
    /** Winning PoSt, which has seconds. */
    WINNING;

    public static Urgency of(String circuit) {
        if (circuit.startsWith("winning-")) {
            return WINNING;
        }
        return circuit.startsWith("window-") ? WINDOW : ROUTINE;
    }

    /** More than any work waits, so that one order by seniority serves for both. */
    public Duration headStart() {
        return Duration.ofDays(
                switch (this) {
                    case ROUTINE -> 0;
                    case WINDOW -> 365;
                    case WINNING -> 730;
                });
    }
}
