package io.sealgrid.client.internal.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import com.google.protobuf.InvalidProtocolBufferException;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.internal.questions.Answerers;
import io.sealgrid.client.internal.wire.JobMessages.Answer;
import io.sealgrid.client.internal.wire.JobMessages.Question;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Shows a client's board to the farm, for as long as the client is open. Thread-safe. */
public final class JobDesk implements AutoCloseable {
    /** A client's public methods cannot hand its desk over. */
    private static final Map<Object, JobDesk> OF_CLIENT =
            new MapMaker().weakKeys().makeMap();

    private volatile JobBoard board = new JobBoard();
    private volatile Runnable withdraw = () -> {};

    public JobDesk(Object client, Membership membership) {
        OF_CLIENT.put(client, this);
        membership.onJoin(member -> withdraw = Answerers.of(member).add(inBytes(question -> board.answer(question))));
    }

    public static JobDesk of(Object client) {
        return requireNonNull(OF_CLIENT.get(client));
    }

    public static UnaryOperator<byte[]> inBytes(Function<Question, Answer> answerer) {
        return question -> {
            try {
                return answerer.apply(Question.parseFrom(question)).toByteArray();
            } catch (InvalidProtocolBufferException malformed) {
                throw new IllegalArgumentException("malformed question", malformed);
            }
        };
    }

    public JobBoard board() {
        return board;
    }

    /** For a front end, which has had jobs since before it had a client. */
    public void show(JobBoard other) {
        board = other;
    }

    @Override
    public void close() {
        withdraw.run();
    }
}
