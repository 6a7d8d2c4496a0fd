package io.sealgrid.node.internal.device;

import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The pauses and loans that outlive a node's process. Each is an empty file named {@code DEVICE@ORDER}, so none can be half
 * written. Without a folder nothing is kept.
 */
record OrderFiles(Optional<Path> folder) {
    private static final Logger LOG = LoggerFactory.getLogger(OrderFiles.class);

    List<String> of(String device) throws IOException {
        if (folder.isEmpty()) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(Files.createDirectories(folder.get()))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith(device + "@"))
                    .map(name -> name.substring(device.length() + 1))
                    .toList();
        }
    }

    /** For all the devices, or for none. */
    void add(List<String> devices, String order) throws IOException {
        if (folder.isEmpty()) {
            return;
        }
        List<String> fresh = devices.stream()
                .filter(device -> !Files.exists(file(device, order)))
                .distinct()
                .toList();
        try {
            for (String device : fresh) {
                Files.createFile(file(device, order));
            }
            sync();
        } catch (IOException failure) {
            fresh.forEach(device -> remove(device, order));
            throw failure;
        }
    }

    /** A bad disk must not keep a card from work, so a failure is only logged. */
    void remove(String device, String order) {
        try {
            if (folder.isPresent() && Files.deleteIfExists(file(device, order))) {
                sync();
            }
        } catch (IOException failure) {
            LOG.warn("device {} may be held again after a restart: {}", device, FileFailures.describe(failure));
        }
    }

    private Path file(String device, String order) {
        return folder.orElseThrow().resolve(device + "@" + order);
    }

    private void sync() throws IOException {
        try (FileChannel names = FileChannel.open(folder.orElseThrow())) {
            names.force(true);
        }
    }
}
