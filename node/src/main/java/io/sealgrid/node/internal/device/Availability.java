package io.sealgrid.node.internal.device;

import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Request;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a device takes work, as its operator's orders and its faults decide. Not thread-safe. */
final class Availability {
    private Request.Action order = Request.Action.RESUME;
    private Optional<String> loan = Optional.empty();
    private boolean started;
    private @Nullable String fault;

    void order(Request.Action action) {
        // Draining a paused device must not count as wanting its memory back.
        if (action != Request.Action.DRAIN || order != Request.Action.PAUSE) {
            order = action;
        }
    }

    /** Says who has the device, if anyone. The operator's order holds again afterwards. */
    void lend(Optional<String> newLoan) {
        loan = newLoan;
    }

    Request.Action order() {
        return loan.isPresent() ? Request.Action.PAUSE : order;
    }

    /** Ends any quarantine. */
    void started() {
        started = true;
        fault = null;
    }

    void stopped() {
        started = false;
    }

    boolean isStarted() {
        return started;
    }

    void quarantine(String reason) {
        fault = reason;
    }

    boolean isQuarantined() {
        return fault != null;
    }

    String reason() {
        return fault == null ? loan.orElse("") : fault;
    }

    DeviceState state(boolean idle) {
        if (fault != null) {
            return DeviceState.QUARANTINED;
        }
        if (!started) {
            return DeviceState.PAUSED;
        }
        if (order() == Request.Action.RESUME) {
            return DeviceState.SERVING;
        }
        return idle ? DeviceState.DRAINED : DeviceState.DRAINING;
    }
}
