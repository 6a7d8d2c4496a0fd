package io.sealgrid.node.internal.frontends;

import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.options.Count;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long a call waits while no device serves its circuit. */
final class PatienceOptions {
    @Option(
            names = "--winning-patience",
            paramLabel = "SECONDS",
            description = "How long a Winning PoSt waits while no device serves it. Default: 30.")
    @Nullable
    Count winning;

    @Option(
            names = "--window-patience",
            paramLabel = "SECONDS",
            description = "The same for a Window PoSt. Default: 180.")
    @Nullable
    Count window;

    @Option(
            names = "--seal-patience",
            paramLabel = "SECONDS",
            description = "The same for PoRep and SnapDeals. Default: until the caller's deadline.")
    @Nullable
    Count sealing;

    IntakeRules applyTo(IntakeRules rules) {
        return rules.withPatience(
                sealing == null ? IntakeRules.ENDLESS : sealing.asSeconds(),
                window == null ? IntakeRules.WINDOW_PATIENCE : window.asSeconds(),
                winning == null ? IntakeRules.WINNING_PATIENCE : winning.asSeconds());
    }
}
