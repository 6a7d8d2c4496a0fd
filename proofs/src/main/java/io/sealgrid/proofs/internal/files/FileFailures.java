package io.sealgrid.proofs.internal.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Says why a file operation failed and what to do about it, where Java gives only a class name and a path. */
public final class FileFailures {
    private static final String NOT_A_FOLDER = "it is not a folder; name one, or move this file away";

    /** By the start of the C library's words for the error. */
    private static final Map<String, String> REMEDIES = Map.of(
            "No space left", "the disk is full; free some space, or choose another disk",
            "Disk quota", "this user's disk quota is used up; free some space, or choose another disk",
            "Read-only file system", "the disk is mounted read-only; choose a folder on a writable one",
            "File name too long", "the name is too long; choose one of at most 255 bytes",
            "File too large", "the file is larger than this process may write; raise ulimit -f, or choose another disk",
            "Too many levels of symbolic links", "its links lead in a circle; correct or remove them",
            "Is a directory", "it is a folder; name a file, or move this folder away",
            "Not a directory", "a part of the path is a file, not a folder; correct the path",
            "Too many open files", "this process has too many open files; raise ulimit -n",
            "Operation not permitted", "it belongs to another user, or is locked by chattr; run as its owner");

    private FileFailures() {}

    /** {@code PATH: cause; remedy}, or the message of a failure that names no file. */
    public static String describe(IOException failure) {
        return failure instanceof FileSystemException named && named.getFile() != null
                ? describe(pathOf(named), failure)
                : Quoting.printable(reasonOf(failure));
    }

    /** {@code PATH: cause; remedy}. */
    public static String describe(Path path, IOException failure) {
        return Quoting.printable(path + ": ") + explain(path, failure);
    }

    /** For a message that has named a path already: {@code cause; remedy}, after the path at fault if that is another. */
    public static String within(Path path, IOException failure) {
        return failure instanceof FileSystemException named && !path.toString().equals(named.getFile())
                ? describe(failure)
                : explain(path, failure);
    }

    /** Whether the failure means no more than that nothing has that name. */
    public static boolean isAbsence(Path path, IOException failure) {
        return failure instanceof NoSuchFileException && Links.isAbsent(path);
    }

    /** The same failure with a path, which that of a read or write does not have. */
    public static IOException at(Path path, IOException failure) {
        return failure instanceof FileSystemException ? failure : new IOException(describe(path, failure), failure);
    }

    /** {@code cause; remedy}, in which "it" is the path. */
    public static String explain(Path path, IOException failure) {
        return Quoting.printable(
                switch (failure) {
                    case NoSuchFileException _ -> deadLink(path).orElse(missing(path));
                    case AccessDeniedException _ -> denied(path);
                    // Files.createDirectories reports both so.
                    case FileAlreadyExistsException _ ->
                        deadLink(path).orElse(Files.isDirectory(path) ? "it is a folder; move it away" : NOT_A_FOLDER);
                    case NotDirectoryException _ -> NOT_A_FOLDER;
                    case DirectoryNotEmptyException _ -> "it is a folder with files in it; move it away";
                    default -> remedy(failure).orElse(withAdvice(reasonOf(failure)));
                });
    }

    /** {@code cause; remedy} for an error of the system's that has a known one, such as a full disk. */
    public static Optional<String> remedy(IOException failure) {
        return REMEDIES.entrySet().stream()
                .filter(known -> reasonOf(failure).startsWith(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static String reasonOf(IOException failure) {
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return reason == null ? "the operation failed" : reason;
    }

    /** Our own reasons bring their remedy. */
    private static String withAdvice(String reason) {
        return reason.contains("; ") ? reason : reason + "; check the disk and the system's log";
    }

    private static Optional<String> deadLink(Path path) {
        return Links.deadOn(path).map(link -> {
            try {
                return "%s is a link to %s, which is missing; mount that disk, or correct or remove the link"
                        .formatted(subject(link, path), Links.target(link));
            } catch (IOException circle) {
                return remedy(circle).orElse(reasonOf(circle));
            }
        });
    }

    private static String missing(Path path) {
        Path nearest = Links.nearestEntry(path);
        if (!Files.isDirectory(nearest)) {
            return subject(nearest, path) + " is a file, not a folder; correct the path";
        }
        // Java decodes a command's arguments before we see them, so such a file can be reached only by listing.
        return path.toString().contains("\uFFFD")
                ? "its name is not UTF-8; rename it, or name its folder"
                : "no such file or folder; check the path";
    }

    /** Names what keeps this user out: the file, a link's target, or a folder above either. */
    private static String denied(Path path) {
        Path obstacle = Links.nearestEntry(targetOf(Links.nearestEntry(path)));
        String owner;
        try {
            owner = "the user " + Files.getOwner(obstacle, NOFOLLOW_LINKS).getName();
        } catch (IOException unknown) {
            owner = "another user";
        }
        return "permission is denied: %s belongs to %s; run as a user who has access, or grant it with chmod or chown"
                .formatted(subject(obstacle, path), owner);
    }

    private static Path targetOf(Path path) {
        try {
            return Links.target(path);
        } catch (IOException circle) {
            return path;
        }
    }

    private static String subject(Path culprit, Path path) {
        return culprit.equals(path.toAbsolutePath()) ? "it" : culprit.toString();
    }

    private static Path pathOf(FileSystemException failure) {
        try {
            return Path.of(failure.getFile());
        } catch (InvalidPathException beyondTheLocale) {
            return Path.of(failure.getFile().replaceAll("\\P{Print}", "?"));
        }
    }
}
