package io.sealgrid.client.routing;

import java.lang.ref.SoftReference;
import java.util.function.Supplier;

/** A partition's bytes, which a long queue may give up and make again. */
final class Payload {
    private final Supplier<byte[]> source;
    private SoftReference<byte[]> kept = new SoftReference<>(null);

    Payload(Supplier<byte[]> source) {
        this.source = source;
    }

    synchronized byte[] bytes() {
        byte[] bytes = kept.get();
        if (bytes == null) {
            bytes = source.get();
            kept = new SoftReference<>(bytes);
        }
        return bytes;
    }
}
