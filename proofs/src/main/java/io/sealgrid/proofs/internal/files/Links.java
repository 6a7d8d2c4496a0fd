package io.sealgrid.proofs.internal.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Symbolic links, by which operators keep large files on another disk. */
public final class Links {
    /** As in Linux. */
    private static final int MAX_HOPS = 40;

    private Links() {}

    /** Where a file lies, or will once it is written: unlike {@link Path#toRealPath}, the target need not exist. */
    public static Path target(Path file) throws IOException {
        Path target = file;
        for (int hop = 0; Files.isSymbolicLink(target); hop++) {
            if (hop == MAX_HOPS) {
                throw new FileSystemException(file.toString(), null, "Too many levels of symbolic links");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    /** Where a file grows until it is whole: beside its link's target, if it is a link. */
    public static Path partOf(Path file) throws IOException {
        Path target = target(file);
        return target.resolveSibling(target.getFileName() + ".part");
    }

    /** Fails if the file is a link into a folder that is out of reach: on a disk that is not mounted, or closed to this user. */
    public static void requireTargetsFolder(Path file) throws IOException {
        if (!Files.isDirectory(target(file).resolveSibling("."))) {
            // Its failure names the link, and so gets the link's remedy.
            Files.size(file);
        }
    }

    /** Whether nothing has that name. {@link Files#notExists} says so of a dead link too, and of all behind one. */
    public static boolean isAbsent(Path path) {
        return Files.notExists(path) && deadOn(path).isEmpty();
    }

    /** The link that leads nowhere, if the path is one or goes through one. */
    static Optional<Path> deadOn(Path path) {
        return Optional.of(nearestEntry(path)).filter(entry -> Files.isSymbolicLink(entry) && !Files.exists(entry));
    }

    /** The path itself if this user can see it, or else the nearest folder or link above it that is seen. */
    static Path nearestEntry(Path path) {
        Path entry = path.toAbsolutePath();
        while (!Files.exists(entry, NOFOLLOW_LINKS) && entry.getParent() != null) {
            entry = entry.getParent();
        }
        return entry;
    }
}
