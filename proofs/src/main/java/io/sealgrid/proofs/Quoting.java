package io.sealgrid.proofs;

/** Puts a user's text into a message so that it cannot flood a log, forge a line or steer a terminal. */
public final class Quoting {
    private static final int MAX_QUOTED_CHARS = 80;

    private Quoting() {}

    /** The start of a text, {@linkplain #printable printable} and in double quotes. */
    public static String quote(String text) {
        boolean cut = text.length() > MAX_QUOTED_CHARS;
        return '"' + printable(cut ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text) + '"';
    }

    /** A text with a question mark for each control character, invisible mark, line break and undecodable byte. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\uFFFD]", "?");
    }
}
