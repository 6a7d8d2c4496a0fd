package io.sealgrid.node.internal.lotus;

import java.time.Duration;

/**
 * How long the worker waits.
 *
 * @param poll between looks at the miner and the farm, and before a first retry
 * @param retry the most between two tries of a job
 * @param heartbeat the most that the miner takes to ask after a session, which it does every 10 s
 * @param quiet after which no more is expected of a call that the miner may have begun to send
 * @param farm for the farm at the start, before it takes jobs without one
 * @param memory at a stop, for calls that the disk has not taken
 */
public record Timing(
        Duration poll, Duration retry, Duration heartbeat, Duration quiet, Duration farm, Duration memory) {
    public static final Timing USUAL = new Timing(
            Duration.ofSeconds(1),
            Duration.ofMinutes(1),
            Duration.ofSeconds(15),
            Duration.ofSeconds(3),
            Duration.ofSeconds(10),
            Duration.ofMinutes(4));
}
