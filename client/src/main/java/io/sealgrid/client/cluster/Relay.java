package io.sealgrid.client.cluster;

import com.google.common.base.Throwables;
import io.sealgrid.client.internal.questions.Answerers;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.ignite.Ignite;

/** Answers a question, or passes it on. Clients open no port, so they reach each other only through a node. */
final class Relay {
    /** A search of a journal holds its thread, which must be neither Ignite's nor a carrier of virtual ones. */
    private static final Executor THREADS =
            work -> Thread.ofPlatform().daemon().name("sealgrid-answer").start(work);

    private Relay() {}

    static CompletableFuture<Reply> serve(Ignite here, Call call, Request.Ask ask) {
        if (!ask.member().equals(here.cluster().localNode().id())) {
            return CallTask.send(here, ask.member(), call);
        }
        Answerers answerers = Answerers.of(here);
        return CompletableFuture.<Reply>supplyAsync(() -> new Reply.Answer(answerers.answer(ask.question())), THREADS)
                .exceptionally(failure -> Reply.unavailable("cannot answer: " + Throwables.getRootCause(failure)));
    }
}
