package io.sealgrid.node.internal.host;

import com.google.common.collect.ImmutableMap;
import io.sealgrid.node.doctor.Finding;
import io.sealgrid.node.internal.lotus.MinerCheck;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = {
            "Say what on this host would stop or slow a node, and how to mend it.",
            "Give it the node's options or settings, as the node's user. Exits with 1 if a node would not start."
        },
        footer = {"", "Example: sealgrid doctor --params /var/tmp/filecoin-proof-parameters --circuits porep-32GiB"})
public final class DoctorCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    NodeCommand node;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(
            names = "--skip",
            paramLabel = "CHECK",
            split = ",",
            description = "Checks to leave out, such as params,tls.")
    List<String> skipped = new ArrayList<>();

    @Option(names = "--lotus", description = "Check only that lotus-worker would reach its miner, with a good token.")
    boolean lotus;

    public DoctorCommand(Context context) {
        this.context = context;
        node = new NodeCommand(context);
    }

    @Override
    public Integer call() throws IOException {
        Map<String, DoctorChecks.Check> checks = new LinkedHashMap<>();
        if (!lotus) {
            checks.putAll(new DoctorChecks(context, node).checks());
        }
        checks.put("lotus", new DoctorChecks.Check(this::miner, "mend MINER_API_INFO or LOTUS_MINER_PATH"));
        for (String name : skipped) {
            if (!checks.containsKey(name)) {
                throw new InvalidInputException("there is no check %s; there are %s"
                        .formatted(Quoting.quote(name), String.join(", ", checks.keySet())));
            }
        }
        List<Map<String, String>> report = new ArrayList<>();
        boolean sound = true;
        for (Map.Entry<String, DoctorChecks.Check> check : checks.entrySet()) {
            String name = check.getKey();
            for (Finding finding : skipped.contains(name)
                    ? List.<Finding>of()
                    : check.getValue().findings()) {
                sound &= finding.level() != Finding.Level.FAIL;
                report.add(ImmutableMap.of(
                        "check", name, "level", level(finding), "finding", finding.text(), "remedy", finding.remedy()));
                if (!json) {
                    print(name, finding);
                }
            }
        }
        if (json) {
            context.print(Json.pretty(ImmutableMap.of("ok", sound, "checks", report)));
        }
        return sound ? ExitCode.OK : ExitCode.FAILED;
    }

    private List<Finding> miner() {
        return lotus ? MinerCheck.required(context.environment()) : MinerCheck.ifConfigured(context.environment());
    }

    private void print(String check, Finding finding) throws IOException {
        String level = finding.level() == Finding.Level.FAIL ? "FAIL" : level(finding);
        context.print(Quoting.printable("%-4s %s: %s".formatted(level, check, finding.text())));
        if (!finding.remedy().isEmpty()) {
            context.print(Quoting.printable("     fix: " + finding.remedy()));
        }
    }

    private static String level(Finding finding) {
        return finding.level().name().toLowerCase(Locale.ROOT);
    }
}
