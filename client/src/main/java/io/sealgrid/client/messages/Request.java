package io.sealgrid.client.messages;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import io.sealgrid.client.internal.wire.Grid;
import java.util.List;
import java.util.UUID;

/** What a member asks of a node. Any request may be answered with {@link Reply.Refused}. */
public sealed interface Request {
    /** Asks for the node's {@link Advert}. */
    record Describe() implements Request {}

    /**
     * Asks one device for the proof of one partition, and is answered with {@link Reply.Proved}.
     *
     * @param job a label for logs; it plays no part in telling work apart
     * @param reuse whether a proof of the same content, finished or under way, will do
     * @param seniorityMillis as in a {@link Bid}
     * @param assignment from {@code Assignment.toBytes()}
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Prove(
            String device,
            String circuit,
            String job,
            int partition,
            boolean reuse,
            long seniorityMillis,
            byte[] assignment,
            String submitter)
            implements Request {
        /** From a submitter that gives no name. */
        public Prove(
                String device,
                String circuit,
                String job,
                int partition,
                boolean reuse,
                long seniorityMillis,
                byte[] assignment) {
            this(device, circuit, job, partition, reuse, seniorityMillis, assignment, "");
        }
    }

    /**
     * Waits in line for a device that is busy, or that has another circuit loaded, and is answered with {@link Reply.Granted}.
     *
     * @param seniorityMillis how long the client's first partition has waited, plus its head starts
     */
    record Bid(String device, String circuit, long seniorityMillis) implements Request {}

    /** Brings an SRS into the node's host memory, and is answered with {@link Reply.Moved}. */
    record Load(String circuit) implements Request {}

    /** Frees an idle SRS, and is answered with {@link Reply.Moved}. */
    record Evict(String circuit) implements Request {}

    /** Changes the state of some devices, and is answered with {@link Reply.Done} once they are in it. */
    record Control(Action action, List<String> devices) implements Request {}

    /** Frees some devices for as long as a process of the node's host runs, and is answered like {@link Control}. */
    record Lend(String process, List<String> devices) implements Request {}

    /** Tells the node to leave its half of a split farm for the one at these addresses. */
    record Rejoin(List<String> addresses) implements Request {}

    /** A question of {@code jobs.proto}, for this node or one of the farm's clients. It is answered with {@link Reply.Answer}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Ask(UUID member, byte[] question) implements Request {}

    /** What an operator can do with a device. */
    enum Action {
        DRAIN,
        PAUSE,
        RESUME
    }

    /** Writes the request after its length, for a stream of the caller's own. It has no version. */
    static void write(Request request, ByteArrayDataOutput out) {
        byte[] bytes = RequestCodec.toWire(request).toByteArray();
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static Request read(ByteArrayDataInput in) {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return RequestCodec.fromWire(Wire.parse(bytes, 0, Grid.Request.parser()));
    }
}
