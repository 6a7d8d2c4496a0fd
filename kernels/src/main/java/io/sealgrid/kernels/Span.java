package io.sealgrid.kernels;

/** When one stage of a proof ran, on the clock of {@link System#nanoTime}. */
public record Span(Lane lane, String stage, long startNanos, long endNanos) {
    /** What a stage keeps busy. */
    public enum Lane {
        CPU,
        COPY,
        KERNEL
    }

    /** A stage on the CPU that ends now. */
    public static Span since(long startNanos, String stage) {
        return new Span(Lane.CPU, stage, startNanos, System.nanoTime());
    }
}
