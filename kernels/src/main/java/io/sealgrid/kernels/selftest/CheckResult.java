package io.sealgrid.kernels.selftest;

import java.time.Duration;

/**
 * The outcome of one check of a self-test.
 *
 * @param detail what was wrong; empty if it passed
 */
public record CheckResult(String name, boolean passed, String detail, Duration duration) {}
