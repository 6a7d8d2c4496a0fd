package io.sealgrid.node.internal.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.internal.console.DeviceActions;
import io.sealgrid.node.internal.console.FarmWatch;
import io.sealgrid.node.internal.jobs.FarmJobs;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The routes under {@code /api/} that change the farm.
 *
 * @param caller the address from which the request came
 */
record Actions(FarmWatch farm, JsonNode request, String caller) {
    private static final Logger LOG = LoggerFactory.getLogger(Actions.class);

    void perform(String route) {
        switch (route) {
            case "cancel" -> cancel();
            case "pause" -> order(Request.Action.PAUSE);
            case "resume" -> order(Request.Action.RESUME);
            case "drain" -> order(Request.Action.DRAIN);
            default -> throw new Refusal(HttpStatus.NOT_FOUND_404, "there is no such route");
        }
        LOG.info("{} from {}: {}", route, caller, Quoting.printable(request.toString()));
    }

    private void cancel() {
        FarmJobs jobs = farm.jobs();
        try {
            jobs.cancel(jobs.find(text("job")), "the console, from " + caller);
        } catch (ClusterException tooLate) {
            throw new Refusal(HttpStatus.CONFLICT_409, String.valueOf(tooLate.getMessage()));
        }
    }

    private void order(Request.Action action) {
        DeviceActions devices = new DeviceActions(farm, text("node"), request.has("device") ? text("device") : "");
        List<String> last = action == Request.Action.RESUME ? List.of() : devices.lastFor();
        if (!last.isEmpty() && !request.path("force").booleanValue()) {
            throw new Refusal(HttpStatus.CONFLICT_409, "no other device serves " + String.join(", ", last));
        }
        devices.give(action);
    }

    private String text(String key) {
        JsonNode value = request.path(key);
        if (!value.isTextual() || value.asText().isEmpty()) {
            throw new InvalidInputException("the request needs a text under the key " + key);
        }
        return value.asText();
    }
}
