package io.sealgrid.client.internal.questions;

import com.google.common.primitives.Bytes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.apache.ignite.Ignite;

/** Those that answer for one member: its node, and each client that works through it. Thread-safe. */
public final class Answerers {
    private final List<UnaryOperator<byte[]>> all = new CopyOnWriteArrayList<>();

    private Answerers() {}

    public static Answerers of(Ignite member) {
        return (Answerers) member.cluster().nodeLocalMap().computeIfAbsent(Answerers.class, _ -> new Answerers());
    }

    /** It may block. Returns what removes it. */
    public Runnable add(UnaryOperator<byte[]> answerer) {
        all.add(answerer);
        return () -> all.remove(answerer);
    }

    /** Protobuf reads messages that are joined end to end as one. */
    public byte[] answer(byte[] question) {
        return Bytes.concat(all.stream().map(one -> one.apply(question)).toArray(byte[][]::new));
    }
}
