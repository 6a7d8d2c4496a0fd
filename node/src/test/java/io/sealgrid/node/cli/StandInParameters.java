package io.sealgrid.node.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Files of {@code porep-2KiB} that pass every check of loading, for simulated devices: the test {@code .vk}, and the
 * generator for every point. They take seconds to make, where real ones take over a minute.
 */
final class StandInParameters {
    private static final Path FOLDER = Path.of("target/stand-in-params").toAbsolutePath();

    private StandInParameters() {}

    static synchronized Path folder() {
        ParameterFolder files = new ParameterFolder(FOLDER, true);
        try (FileChannel shared = FileChannel.open(Path.of(Files.createDirectories(FOLDER) + ".lock"), CREATE, WRITE);
                FileLock _ = shared.lock()) {
            if (!files.hasProvingKey(TestFarm.CIRCUIT)) {
                try (ProvingKey key = TestFarm.hollowKey(TestFarm.CIRCUIT)) {
                    for (Section section : Section.values()) {
                        fill(key.srs().points(section), section.group());
                    }
                    files.write(TestFarm.CIRCUIT, key.srs(), Progress.NONE);
                }
            }
            return FOLDER;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void fill(MemorySegment points, Group group) {
        group.generator().writeAffine(points, 0);
        for (long done = group.affineBytes(); done < points.byteSize(); done *= 2) {
            MemorySegment.copy(points, 0, points, done, Math.min(done, points.byteSize() - done));
        }
    }
}
