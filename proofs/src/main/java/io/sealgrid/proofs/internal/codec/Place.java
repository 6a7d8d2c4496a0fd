package io.sealgrid.proofs.internal.codec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.post.BadSectorsException;
import java.io.EOFException;
import java.io.IOException;

/** Turns a failure into a message that begins with where it happened. */
public final class Place {
    public static final String CUT_SHORT = "the job is cut short";

    private Place() {}

    public static <T> T at(String place, Step<T> step) {
        try {
            return step.run();
        } catch (BadSectorsException e) {
            throw e.at(place);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(place + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw new InvalidInputException(place + ": " + describe(e), e);
        }
    }

    /** Both count from 0. */
    public static String of(int partition, int challenge) {
        return "partition " + partition + ", challenge " + challenge;
    }

    public static String describe(IOException failure) {
        return Quoting.printable(
                switch (failure) {
                    case EOFException _ -> CUT_SHORT;
                    case StreamConstraintsException e ->
                        "the JSON is past a limit: " + e.getOriginalMessage().replaceFirst(", from `.*`", "");
                    case JsonProcessingException e -> describeSyntax(e);
                    default -> "the job cannot be read: " + failure.getMessage();
                });
    }

    private static String describeSyntax(JsonProcessingException failure) {
        String message = failure.getOriginalMessage();
        if (message.startsWith("Unexpected end-of-input")) {
            return CUT_SHORT;
        }
        // Jackson ends some messages with advice on its own settings.
        return "the JSON is malformed in line %d: %s"
                .formatted(
                        failure.getLocation().getLineNr(),
                        message.replaceFirst(
                                "(?s)(: enable `| \\(not recognized| \\(consider enabling| \\(for \\w+ starting).*",
                                ""));
    }
}
