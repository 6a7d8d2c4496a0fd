package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.internal.codec.Base64Stream;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.codec.TextDecoding;
import io.sealgrid.proofs.internal.draft.JobDraft;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A job of another form in base64: a task that gpuproxy stored, or the value of a {@code Phase1Out}. {@code jq} prints
 * that in quotes unless it is given {@code -r}.
 */
final class Base64Job implements JobForm {
    private static final Pattern BARE = Pattern.compile("\\s*[A-Za-z0-9+/_-]{24}");
    private static final Pattern QUOTED = Pattern.compile("\\s*\"[A-Za-z0-9+/_\\\\-]{24}");

    private final List<JobForm> inside;

    Base64Job(List<JobForm> inside) {
        this.inside = inside;
    }

    @Override
    public boolean matches(Head head) {
        return head.textBeginsWith(BARE) || head.textBeginsWith(QUOTED);
    }

    @Override
    public void read(Head head, InputStream content, JobDraft job) throws IOException {
        if (head.textBeginsWith(BARE)) {
            readDecoded(new Base64Stream(TextDecoding.reader(content)), job);
            return;
        }
        try (JsonCursor json = JsonCursor.ofValue(content)) {
            readDecoded(json.base64(), job);
            json.requireEnd();
        }
    }

    private void readDecoded(InputStream decoded, JobDraft job) {
        Place.at("decoded as base64", () -> JobForm.read(inside, decoded, job));
    }
}
