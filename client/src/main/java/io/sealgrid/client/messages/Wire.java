package io.sealgrid.client.messages;

import com.google.common.base.Ascii;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The encoding that all messages share: the version, then the fields in order. Ignite carries only the bytes, so its
 * marshaller never meets a class that can change between releases.
 */
final class Wire {
    private Wire() {}

    static ByteArrayDataOutput writer() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeInt(Call.VERSION);
        return out;
    }

    static ByteArrayDataInput reader(byte[] message) {
        ByteArrayDataInput in = ByteStreams.newDataInput(message);
        int version = in.readInt();
        if (version != Call.VERSION) {
            throw new VersionException(version);
        }
        return in;
    }

    /** For text of any length: {@code writeUTF} takes 65,535 bytes at most, and three for some characters. */
    static void writeText(ByteArrayDataOutput out, String text) {
        out.writeUTF(Ascii.truncate(text, 20_000, "..."));
    }

    static void writeBytes(ByteArrayDataOutput out, byte[] bytes) {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static byte[] readBytes(ByteArrayDataInput in) {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    static <T> void writeList(ByteArrayDataOutput out, List<T> items, Consumer<T> writeItem) {
        out.writeInt(items.size());
        items.forEach(writeItem);
    }

    static <T> List<T> readList(ByteArrayDataInput in, Supplier<T> readItem) {
        return Stream.generate(readItem).limit(in.readInt()).toList();
    }
}
