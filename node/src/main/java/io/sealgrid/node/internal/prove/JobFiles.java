package io.sealgrid.node.internal.prove;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.internal.forms.JobFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the arguments that name jobs stand for. */
final class JobFiles {
    static final Path STANDARD_INPUT = Path.of("-");

    private JobFiles() {}

    /** Puts a folder's files in its place, in the order of their names. */
    static List<Path> expand(List<Path> arguments) {
        if (Collections.frequency(arguments, STANDARD_INPUT) > 1) {
            throw new InvalidInputException("standard input holds one job, so give - only once");
        }
        List<Path> files = new ArrayList<>();
        for (Path argument : arguments) {
            files.addAll(isFolder(argument) ? list(argument) : List.of(argument));
        }
        return files;
    }

    static boolean isFolder(Path argument) {
        return !argument.equals(STANDARD_INPUT) && Files.isDirectory(argument);
    }

    /** False for a pipe, which can be read only once and whose name means nothing. */
    static boolean isStored(Path file) {
        return !file.equals(STANDARD_INPUT) && Files.isRegularFile(file) && !file.startsWith("/dev/stdin");
    }

    /** Opens a file or standard input. Messages begin with its name. */
    static <T> T read(Path file, Context context, Function<InputStream, T> reading) {
        return file.equals(STANDARD_INPUT)
                ? Place.at("standard input", () -> reading.apply(context.in()))
                : JobFile.read(file, reading);
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> jobs = entries.filter(JobFiles::mayBeJob).sorted().toList();
            if (jobs.isEmpty()) {
                throw new InvalidInputException("the folder %s has no job files".formatted(folder));
            }
            return jobs;
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "cannot read the folder " + FileFailures.describe(folder, failure), failure);
        }
    }

    /** A link to nowhere stays in, to be reported. Hidden names are those of rsync's unfinished files, among others. */
    private static boolean mayBeJob(Path entry) {
        String name = entry.getFileName().toString();
        return !name.startsWith(".")
                && !ProofFolder.isOwnName(name)
                && (Files.isRegularFile(entry) || !Files.exists(entry));
    }
}
