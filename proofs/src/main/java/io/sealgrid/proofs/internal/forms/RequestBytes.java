package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.Limits;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Decodes the base64 values of one request, which share {@link Limits#REQUEST_BYTES}. */
final class RequestBytes {
    private final RequestDraft request;
    private int total;

    RequestBytes(RequestDraft request) {
        this.request = request;
    }

    List<byte[]> list(JsonCursor json) throws IOException {
        List<byte[]> proofs = new ArrayList<>();
        for (json.beginList(); json.nextItem(); ) {
            if (proofs.size() == Limits.VANILLA_PROOFS) {
                throw json.problem("is past the limit of %d vanilla proofs".formatted(Limits.VANILLA_PROOFS));
            }
            proofs.add(value(json));
        }
        return proofs;
    }

    /** Empty if the request is not wanted. */
    byte[] value(JsonCursor json) throws IOException {
        InputStream decoded = json.base64();
        if (!request.wanted) {
            Place.at(json.pointer(), () -> decoded.transferTo(OutputStream.nullOutputStream()));
            return new byte[0];
        }
        byte[] value = Place.at(json.pointer(), () -> decoded.readNBytes(Limits.REQUEST_BYTES - total + 1));
        total += value.length;
        if (total > Limits.REQUEST_BYTES) {
            throw new InvalidInputException(
                    "the request holds more than the limit of %d MiB".formatted(Limits.REQUEST_BYTES >> 20));
        }
        return value;
    }
}
