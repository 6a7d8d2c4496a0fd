package io.sealgrid.client.messages;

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
    static final int VERSION = 1;

    private Wire() {}

    static ByteArrayDataOutput writer() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeInt(VERSION);
        return out;
    }

    static ByteArrayDataInput reader(byte[] message) {
        ByteArrayDataInput in = ByteStreams.newDataInput(message);
        int version = in.readInt();
        if (version != VERSION) {
            throw new VersionException(version);
        }
        return in;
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
