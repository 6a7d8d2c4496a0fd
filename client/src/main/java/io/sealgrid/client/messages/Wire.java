package io.sealgrid.client.messages;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The frame that all messages share: the version, where every release looks for it, then Protobuf. Ignite carries only
 * the bytes, so its marshaller never meets a class that can change between releases.
 */
final class Wire {
    private static final int HEADER = Integer.BYTES;
    private static final int LONGEST_TEXT = 20_000;

    private Wire() {}

    static byte[] frame(MessageLite body) {
        byte[] message = new byte[HEADER + body.getSerializedSize()];
        ByteBuffer.wrap(message).putInt(Call.VERSION);
        try {
            body.writeTo(CodedOutputStream.newInstance(message, HEADER, message.length - HEADER));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return message;
    }

    static <T> T unframe(byte[] message, Parser<T> parser) {
        int version = ByteBuffer.wrap(message).getInt();
        if (version != Call.VERSION) {
            throw new VersionException(version);
        }
        return parse(message, HEADER, parser);
    }

    /** The result shares the array, since a Window PoSt's assignment is too large to copy twice. */
    static <T> T parse(byte[] bytes, int start, Parser<T> parser) {
        CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes, start, bytes.length - start)
                .newCodedInput();
        in.enableAliasing(true);
        try {
            return parser.parseFrom(in);
        } catch (IOException malformed) {
            throw new IllegalArgumentException("malformed message: " + malformed.getMessage(), malformed);
        }
    }

    /** For text that comes from users or from failures, and so may have any length. */
    static String bounded(String text) {
        return Ascii.truncate(text, LONGEST_TEXT, "...");
    }

    /** Empty for a value that a later release has added. */
    static <E extends Enum<E>> Optional<E> value(Class<E> type, String name) {
        return Enums.getIfPresent(type, name).toJavaUtil();
    }

    static <A, B> List<B> map(List<A> items, Function<A, B> convert) {
        return items.stream().map(convert).toList();
    }
}
