package io.sealgrid.node.internal.jobs;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.InvalidProtocolBufferException;
import io.sealgrid.client.cluster.CallTask;
import io.sealgrid.client.internal.wire.JobMessages.Answer;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Question;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.ignite.Ignite;
import org.apache.ignite.cluster.ClusterNode;

/**
 * What all members have said to one question.
 *
 * @param gaps what the answer may lack, in words
 */
public record Poll(Answer answer, List<String> gaps) {
    /** After so long, a question to a client is also sent through a second node. The first may be dead. */
    private static final Duration DETOUR_AFTER = Duration.ofSeconds(1);

    static Poll of(Ignite ignite, Question question, Duration patience) {
        List<ClusterNode> members = ignite.cluster().nodes().stream()
                .sorted(comparingLong(ClusterNode::order))
                .toList();
        List<UUID> relays = members.stream()
                .filter(member -> !member.isClient())
                .map(ClusterNode::id)
                .toList();
        byte[] bytes = question.toByteArray();
        Map<ClusterNode, CompletableFuture<Reply>> replies = new LinkedHashMap<>();
        for (ClusterNode member : members) {
            boolean direct = !member.isClient() || member.isLocal() || relays.isEmpty();
            Call call = new Call(ignite.cluster().localNode().id(), 0, new Request.Ask(member.id(), bytes));
            replies.put(
                    member,
                    (direct ? CallTask.send(ignite, member.id(), call) : relayed(ignite, relays, call))
                            .completeOnTimeout(
                                    Reply.unavailable("does not answer"), patience.toMillis(), MILLISECONDS));
        }
        Answer.Builder merged = Answer.newBuilder();
        List<String> gaps = new ArrayList<>();
        replies.forEach((member, reply) -> {
            if (reply.join() instanceof Reply.Answer answered) {
                merge(merged, answered);
            } else if (reply.join() instanceof Reply.Refused refused
                    && member.isClient()
                    && ignite.cluster().node(member.id()) != null) {
                gaps.add("the client at %s %s, so its jobs are missing"
                        .formatted(String.join(", ", member.addresses()), refused.reason()));
            }
        });
        for (FrontEnd frontEnd : merged.getFrontEndsList()) {
            if (!frontEnd.getFault().isEmpty()) {
                gaps.add(frontEnd.getName() + ": " + frontEnd.getFault());
            }
        }
        return new Poll(merged.build(), List.copyOf(gaps));
    }

    private static CompletableFuture<Reply> relayed(Ignite ignite, List<UUID> relays, Call call) {
        CompletableFuture<Reply> first = CallTask.send(ignite, relays.getFirst(), call);
        if (relays.size() == 1) {
            return first;
        }
        CompletableFuture<Reply> result = new CompletableFuture<>();
        var _ = result.whenComplete((_, _) -> first.cancel(false));
        var _ = first.thenAccept(reply -> {
            if (reply instanceof Reply.Answer) {
                result.complete(reply);
            }
        });
        var _ = first.copy()
                .completeOnTimeout(Reply.unavailable("is slow"), DETOUR_AFTER.toMillis(), MILLISECONDS)
                .thenAccept(reply -> {
                    if (!(reply instanceof Reply.Answer)) {
                        CompletableFuture<Reply> second = CallTask.send(ignite, relays.getLast(), call);
                        var _ = second.thenAccept(result::complete);
                        var _ = result.whenComplete((_, _) -> second.cancel(false));
                    }
                });
        return result;
    }

    private static void merge(Answer.Builder merged, Reply.Answer answered) {
        try {
            merged.mergeFrom(answered.answer());
        } catch (InvalidProtocolBufferException malformed) {
            throw new IllegalArgumentException("malformed answer", malformed);
        }
    }
}
