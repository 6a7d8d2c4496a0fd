package io.sealgrid.proofs.params;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.PointCodec;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Reads a {@code .params} file. It is not mapped, since mapped pages would double the process's resident size. */
final class ParamsReader {
    private final FileChannel file;
    private final ParamsFormat format;
    private final VerifyingKey vk;

    /** Checks at once all that a few small reads can tell. Like bellperson, it ignores what follows the last section. */
    ParamsReader(FileChannel file, ParamsFormat format, VerifyingKey vk) throws IOException {
        this.file = file;
        this.format = format;
        this.vk = vk;
        checkCount("ic", VerifyingKey.HEADER_BYTES - Integer.BYTES, format.inputs());
        for (Section section : Section.values()) {
            checkCount(
                    section.toString(),
                    format.countPosition(section),
                    format.layout().points(section));
        }
        requireBytes(format.fileBytes());
        byte[] expected = vk.toBytes();
        if (!Arrays.equals(read(ByteBuffer.allocate(expected.length), 0).array(), expected)) {
            throw new InvalidInputException("it and the .vk file beside it come from different setups");
        }
    }

    VerifyingKey vk() {
        return vk;
    }

    void read(Section section, MemorySegment target, LongConsumer bytesDone) throws IOException {
        format.transfer(section, target, Workers.all(), bytesDone, (firstIndex, points, buffer, position) -> {
            read(buffer.asByteBuffer(), position);
            try {
                PointCodec.decode(section.group(), buffer, points, firstIndex);
            } catch (InvalidInputException e) {
                throw new InvalidInputException("section " + section + ": " + e.getMessage(), e);
            }
        });
    }

    private void checkCount(String section, long position, long needed) throws IOException {
        requireBytes(position + Integer.BYTES);
        long count = Integer.toUnsignedLong(
                read(ByteBuffer.allocate(Integer.BYTES), position).getInt(0));
        if (count != needed) {
            throw new InvalidInputException("it is damaged or for another circuit: section %s has %d points, not %d"
                    .formatted(section, count, needed));
        }
    }

    private void requireBytes(long bytes) throws IOException {
        if (file.size() < bytes) {
            throw new InvalidInputException(
                    "it is cut short: it has %d of %d bytes".formatted(file.size(), format.fileBytes()));
        }
    }

    private ByteBuffer read(ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("it shrank while it was being read");
            }
        }
        return buffer;
    }
}
