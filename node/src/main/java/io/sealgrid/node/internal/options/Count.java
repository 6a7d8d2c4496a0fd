package io.sealgrid.node.internal.options;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;

/** A positive number on the command line. */
public record Count(int value) {
    public static Count parse(String text) {
        if (!text.matches("[1-9]\\d{0,5}")) {
            throw new InvalidInputException(Quoting.quote(text) + " is not a number from 1 to 999999");
        }
        return new Count(Integer.parseInt(text));
    }

    public Duration asSeconds() {
        return Duration.ofSeconds(value);
    }
}
