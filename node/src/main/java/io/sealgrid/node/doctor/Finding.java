package io.sealgrid.node.doctor;

/**
 * One thing that a check has seen.
 *
 * @param remedy empty if all is well
 */
public record Finding(Level level, String text, String remedy) {
    public enum Level {
        OK,
        /** A node would be slower, or may not start. */
        WARN,
        /** A node would not start. */
        FAIL
    }

    public static Finding ok(String text) {
        return new Finding(Level.OK, text, "");
    }

    public static Finding warn(String text, String remedy) {
        return new Finding(Level.WARN, text, remedy);
    }

    public static Finding fail(String text, String remedy) {
        return new Finding(Level.FAIL, text, remedy);
    }
}
