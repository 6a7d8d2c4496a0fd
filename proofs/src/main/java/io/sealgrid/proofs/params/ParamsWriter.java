package io.sealgrid.proofs.params;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.curve.PointCodec;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.host.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Writes a {@code .params} file and its {@code .vk}. */
final class ParamsWriter {
    private ParamsWriter() {}

    /** Whether a file is absent, or of the setup with this alpha, which both kinds of file start with. */
    static boolean mayReplace(Path file, Point alphaG1) throws IOException {
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            return true;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(Group.G1.affineBytes()), alphaG1.toUncompressed());
        }
    }

    static void write(Srs srs, Path paramsFile, Path vkFile, Workers workers, LongConsumer bytesDone)
            throws IOException {
        checkArgument(!srs.isDerived() && srs.has(Section.B1), "only a whole key can be written");
        ParamsFormat format = new ParamsFormat(srs.vk().ic().size(), srs.layout());
        byte[] key = srs.vk().toBytes();
        try (PendingFile params = new PendingFile(paramsFile);
                PendingFile vk = new PendingFile(vkFile)) {
            vk.write(ByteBuffer.wrap(key), 0);
            params.write(ByteBuffer.wrap(key), 0);
            for (Section section : Section.values()) {
                int count = Math.toIntExact(srs.layout().points(section));
                params.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, count), format.countPosition(section));
                format.transfer(section, srs.points(section), workers, bytesDone, (_, points, buffer, position) -> {
                    PointCodec.encode(section.group(), points, buffer);
                    params.write(buffer.asByteBuffer(), position);
                });
            }
            // In this order, whoever sees the .params file finds its key too.
            vk.publish();
            params.publish();
        }
    }
}
