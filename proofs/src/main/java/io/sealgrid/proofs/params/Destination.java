package io.sealgrid.proofs.params;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.sealgrid.proofs.internal.files.Links;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a download goes. If its name in the folder is a link, that is the link's target, which may be on a larger disk.
 *
 * @param part where the file grows until it is whole
 */
record Destination(Path file, Path part) {
    /** Takes over what earlier runs have left of a file that has at least so many bytes. */
    static Destination prepare(Path name, long leastBytes) throws IOException {
        Links.requireTargetsFolder(name);
        Path file = Links.target(name);
        if (Files.exists(file) && !file.getFileName().equals(name.getFileName())) {
            throw new FileSystemException(
                    name.toString(),
                    null,
                    "it is a link to %s, which is not the official file; remove one of them".formatted(file));
        }
        Path part = Links.partOf(name);
        Path besideLink = name.resolveSibling(name.getFileName() + ".part");
        if (!Files.exists(part) && Files.isRegularFile(besideLink, NOFOLLOW_LINKS)) {
            Files.move(besideLink, part);
        }
        // Lotus leaves a download that was cut short under the final name.
        if (!Files.exists(part) && Files.isRegularFile(file) && Files.size(file) < leastBytes) {
            Files.move(file, part, ATOMIC_MOVE);
        }
        return new Destination(file, part);
    }

    void publish() throws IOException {
        Files.move(part, file, ATOMIC_MOVE);
    }
}
