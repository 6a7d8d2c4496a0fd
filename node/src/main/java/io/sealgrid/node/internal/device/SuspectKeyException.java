package io.sealgrid.node.internal.device;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.node.testproof.TestProofException;
import java.util.concurrent.CompletableFuture;

/** A test proof has failed with a derived key, which is now being replaced. The device is not blamed yet. */
final class SuspectKeyException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient CompletableFuture<Reply> replacement;
    private final TestProofException failure;

    SuspectKeyException(TestProofException failure, CompletableFuture<Reply> replacement) {
        super(failure.getMessage(), failure);
        this.failure = failure;
        this.replacement = replacement;
    }

    /** Throws the test proof's failure if the official key does not load. */
    void awaitReplacement() {
        if (!(replacement.join() instanceof Reply.Done)) {
            throw failure;
        }
    }
}
