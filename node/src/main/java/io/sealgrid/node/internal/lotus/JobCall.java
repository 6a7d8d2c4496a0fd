package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.UUID;

/** One job, as the miner knows it. The worker chooses the id. */
record JobCall(Task task, long miner, long sector, UUID id) {
    /** The sector is {@code {"Miner":1000,"Number":1}}. */
    static JobCall of(Task task, JsonNode sector, UUID id) {
        return new JobCall(
                task, sector.path("Miner").asLong(), sector.path("Number").asLong(), id);
    }

    static Optional<JobCall> of(RequestHead head, UUID id) {
        return head.task().map(task -> of(task, head.sector().path("ID"), id));
    }

    /** The inverse of {@link #callId}. */
    static Optional<JobCall> listed(Task task, JsonNode callId) {
        return uuid(callId.path("ID").asText()).map(id -> of(task, callId.path("Sector"), id));
    }

    static Optional<UUID> uuid(String text) {
        try {
            return Optional.of(UUID.fromString(text));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** Lotus' {@code CallID}. */
    JsonNode callId() {
        ObjectNode call = JsonRpc.JSON.createObjectNode();
        call.putObject("Sector").put("Miner", miner).put("Number", sector);
        return call.put("ID", id.toString());
    }

    @Override
    public String toString() {
        return "%s of sector %d of f0%d".formatted(task.method, sector, miner);
    }
}
