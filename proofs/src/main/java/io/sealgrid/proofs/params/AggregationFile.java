package io.sealgrid.proofs.params;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.snarkpack.AggregateFormat;
import io.sealgrid.proofs.internal.snarkpack.InnerProductSrs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The {@code .srs} file of a folder. */
record AggregationFile(Path path) {
    private static final FileChecks CHECKS = new FileChecks("aggregation");

    void check(boolean allowTestParams, Digests digests, Progress progress) {
        CHECKS.on(path, () -> {
            if (Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
                throw new InvalidInputException("it is missing; get it with: sealgrid params %s --aggregation"
                        .formatted(allowTestParams ? "generate" : "fetch"));
            }
            long size = FileChecks.sizeOf(path);
            try (FileChannel file = FileChannel.open(path)) {
                InnerProductSrs.capacity(file);
            }
            if (!allowTestParams) {
                FileChecks.requireOfficial(
                        digests.of(
                                path,
                                FileStamp.of(path),
                                () -> progress.begin("checking the digest of the .srs", size)),
                        OfficialFiles.AGGREGATION);
            }
            return path;
        });
    }

    void writeTest(String label, int proofs, Progress progress) {
        if (proofs < 1 || proofs > InnerProductSrs.MAX_PROOFS) {
            throw new InvalidInputException("a test .srs serves from 1 to %d partition proofs, not %d"
                    .formatted(InnerProductSrs.MAX_PROOFS, proofs));
        }
        int powers = 2 * AggregateFormat.padded(proofs);
        CHECKS.on(path, () -> {
            requireReplaceable(label);
            Files.createDirectories(path.toAbsolutePath().getParent());
            try (PendingFile pending = new PendingFile(path)) {
                byte[] content = InnerProductSrs.testFile(
                        label, powers, Workers.all(), progress.begin("making the .srs", 4L * powers));
                pending.write(ByteBuffer.wrap(content), 0);
                pending.publish();
            }
            return path;
        });
    }

    private void requireReplaceable(String label) throws IOException {
        if (Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        FileChecks.sizeOf(path);
        try (FileChannel file = FileChannel.open(path)) {
            if (!InnerProductSrs.isTestFile(file, label)) {
                throw new InvalidInputException(
                        "it holds another setup's parameters; remove it, or choose another folder");
            }
        }
    }
}
