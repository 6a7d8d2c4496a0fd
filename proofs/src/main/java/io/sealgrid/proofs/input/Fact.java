package io.sealgrid.proofs.input;

import io.sealgrid.proofs.InvalidInputException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something about a job that several sources may state, and on which they must agree. */
final class Fact<T> {
    private final String name;
    private final Function<T, String> format;
    private @Nullable T value;
    private String source = "";

    Fact(String name) {
        this(name, Object::toString);
    }

    Fact(String name, Function<T, String> format) {
        this.name = name;
        this.format = format;
    }

    void state(String newSource, T newValue) {
        if (value == null) {
            value = newValue;
            source = newSource;
        } else if (!value.equals(newValue)) {
            throw new InvalidInputException("the %s is %s by %s, but %s by %s"
                    .formatted(name, format.apply(value), source, format.apply(newValue), newSource));
        }
    }

    Optional<T> find() {
        return Optional.ofNullable(value);
    }

    T require() {
        return find().orElseThrow(() -> new InvalidInputException("the job has no " + name));
    }

    /** Who stated it first. */
    String source() {
        return source;
    }
}
