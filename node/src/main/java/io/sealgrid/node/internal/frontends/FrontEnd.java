package io.sealgrid.node.internal.frontends;

import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeMetrics;
import io.sealgrid.node.internal.journal.Journal;
import io.sealgrid.node.internal.options.HttpAddress;
import io.sealgrid.node.internal.state.StateFolder;
import io.sealgrid.node.monitoring.HttpEndpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** An intake as the farm's operators see it: its name in lists of jobs, its journal, and its metrics. */
public final class FrontEnd implements AutoCloseable {
    private final Intake intake;
    private final Optional<StateFolder> state;
    private final Optional<Journal> journal;
    private final Optional<HttpEndpoint> endpoint;

    FrontEnd(String role, Intake intake, Optional<Path> folder, Duration history, Optional<HttpAddress> http) {
        this.intake = intake;
        state = folder.map(StateFolder::open);
        try {
            journal = state.map(locked -> Journal.open(locked.resolve(Journal.FILE), history));
        } catch (RuntimeException failure) {
            state.ifPresent(StateFolder::close);
            throw failure;
        }
        try {
            endpoint = http.map(address -> serve(address, intake.metrics()));
        } catch (RuntimeException failure) {
            closeState();
            throw failure;
        }
        intake.board().setRole(role);
        journal.ifPresent(intake.board()::setJournal);
    }

    /** It is locked until this is closed. */
    public Optional<StateFolder> state() {
        return state;
    }

    /** Says what cancelling one of its jobs costs, to an operator who is about to. */
    public void warnOnCancel(String warning) {
        intake.board().setCancelWarning(warning);
    }

    @Override
    public void close() {
        endpoint.ifPresent(HttpEndpoint::close);
        closeState();
    }

    private static HttpEndpoint serve(HttpAddress address, IntakeMetrics metrics) {
        try {
            return HttpEndpoint.open(address.value(), metrics::scrape, metrics::state, metrics.certificateExpiry());
        } catch (IOException taken) {
            throw new UncheckedIOException(taken.getMessage(), taken);
        }
    }

    private void closeState() {
        journal.ifPresent(Journal::close);
        state.ifPresent(StateFolder::close);
    }
}
