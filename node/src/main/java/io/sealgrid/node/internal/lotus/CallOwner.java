package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The miner whose calls a folder holds. Any other would take their results too, and they would be lost. Thread-safe. */
final class CallOwner {
    private static final Logger LOG = LoggerFactory.getLogger(CallOwner.class);

    private final CallFolder folder;
    private final Path file;
    private volatile Optional<String> actor;

    CallOwner(CallFolder folder) throws IOException {
        this.folder = folder;
        file = folder.ownerFile();
        try {
            actor = Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
        } catch (IOException failure) {
            throw FileFailures.at(file, failure);
        }
    }

    /** Why that miner must not get the calls, if it must not. */
    Optional<String> objectionTo(String miner) {
        return actor.filter(owner -> !owner.equals(miner))
                .map(owner ->
                        "%s holds calls of the miner %s, but it is %s that answers".formatted(folder, owner, miner));
    }

    void set(String miner) {
        if (!actor.equals(Optional.of(miner))) {
            actor = Optional.of(miner);
            try {
                folder.write(file, ByteSource.wrap((miner + "\n").getBytes(UTF_8)));
            } catch (IOException failure) {
                LOG.warn("cannot record the miner beside {}: {}", folder, folder.explain(failure));
                CallFolder.discard(file);
            }
        }
    }
}
