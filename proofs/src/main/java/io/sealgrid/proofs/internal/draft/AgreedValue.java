package io.sealgrid.proofs.internal.draft;

import io.sealgrid.proofs.InvalidInputException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something about a job that several sources may state, and on which they must agree. */
public final class AgreedValue<T> {
    private final String name;
    private final Function<T, String> format;
    private @Nullable T value;
    private String source = "";

    public AgreedValue(String name) {
        this(name, Object::toString);
    }

    public AgreedValue(String name, Function<T, String> format) {
        this.name = name;
        this.format = format;
    }

    public void state(String newSource, T newValue) {
        if (value == null) {
            value = newValue;
            source = newSource;
        } else if (!value.equals(newValue)) {
            throw new InvalidInputException("the %s is %s by %s, but %s by %s"
                    .formatted(name, format.apply(value), source, format.apply(newValue), newSource));
        }
    }

    public Optional<T> find() {
        return Optional.ofNullable(value);
    }

    public T require() {
        return find().orElseThrow(() -> new InvalidInputException("the job has no " + name));
    }

    /** Who stated it first. */
    public String source() {
        return source;
    }
}
