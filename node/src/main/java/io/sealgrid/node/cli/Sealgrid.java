package io.sealgrid.node.cli;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.node.internal.admin.CertsCommand;
import io.sealgrid.node.internal.admin.ConsoleCommand;
import io.sealgrid.node.internal.admin.DeviceCommand;
import io.sealgrid.node.internal.admin.DrainCommand;
import io.sealgrid.node.internal.admin.JobsCommand;
import io.sealgrid.node.internal.admin.LendCommand;
import io.sealgrid.node.internal.admin.StatusCommand;
import io.sealgrid.node.internal.frontends.DamoclesCommand;
import io.sealgrid.node.internal.frontends.GatewayCommand;
import io.sealgrid.node.internal.frontends.LotusWorkerCommand;
import io.sealgrid.node.internal.host.BenchKernelsCommand;
import io.sealgrid.node.internal.host.DoctorCommand;
import io.sealgrid.node.internal.host.NodeCommand;
import io.sealgrid.node.internal.host.SelfTestCommand;
import io.sealgrid.node.internal.inspect.CheckCommand;
import io.sealgrid.node.internal.inspect.CircuitCommand;
import io.sealgrid.node.internal.inspect.WitnessCommand;
import io.sealgrid.node.internal.options.ByteSize;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.options.HttpAddress;
import io.sealgrid.node.internal.params.DeriveCommand;
import io.sealgrid.node.internal.params.GenerateCommand;
import io.sealgrid.node.internal.params.ParamsCheckCommand;
import io.sealgrid.node.internal.params.ParamsFetchCommand;
import io.sealgrid.node.internal.params.ParamsListCommand;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.Failures;
import io.sealgrid.node.internal.prove.AggregateCommand;
import io.sealgrid.node.internal.prove.BenchCommand;
import io.sealgrid.node.internal.prove.DemoCommand;
import io.sealgrid.node.internal.prove.ProveCommand;
import io.sealgrid.node.internal.prove.VerifyCommand;
import io.sealgrid.node.internal.settings.Setting;
import io.sealgrid.node.internal.settings.Settings;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.sector.MinerId;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The root of the command. */
@Command(
        name = "sealgrid",
        description = "A Filecoin prover for GPU farms.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "",
            "Example: sealgrid demo",
            "",
            "Settings come from flags, SEALGRID_* variables or the file of --settings, in that order.",
            "Exit status: 0 success, 1 an invalid proof or failed job, 2 bad input or usage."
        })
final class Sealgrid {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = Integer.MAX_VALUE,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Option(
            names = "--settings",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "A file of 'option = value' lines. Default: the variable " + Settings.FILE_VARIABLE + ".")
    @Nullable
    Path settingsFile;

    @Command(
            name = "params",
            description = "Work with parameter files.",
            synopsisSubcommandLabel = "COMMAND",
            footer = {"", "Example: sealgrid params fetch porep-32GiB --params /var/tmp/filecoin-proof-parameters"})
    static final class Params {}

    static int execute(Context context, String... args) {
        CommandLine command = commandLine(context);
        command.setExecutionStrategy(parsed -> run(context, parsed));
        try {
            return command.execute(args);
        } catch (Error fatal) {
            // Ignite's threads would keep the process alive.
            return Failures.report(fatal, context.err());
        }
    }

    static CommandLine commandLine(Context context) {
        CommandLine command = new CommandLine(new Sealgrid())
                .addSubcommand(new DemoCommand(context))
                .addSubcommand(new ProveCommand(context))
                .addSubcommand(new AggregateCommand(context))
                .addSubcommand(new VerifyCommand(context))
                .addSubcommand(new CheckCommand(context))
                .addSubcommand(new NodeCommand(context))
                .addSubcommand(new DoctorCommand(context))
                .addSubcommand(new GatewayCommand(context))
                .addSubcommand(new LotusWorkerCommand(context))
                .addSubcommand(new DamoclesCommand(context))
                .addSubcommand(new StatusCommand(context))
                .addSubcommand(new JobsCommand(context))
                .addSubcommand(new ConsoleCommand())
                .addSubcommand(new DrainCommand(context))
                .addSubcommand(new CommandLine(new DeviceCommand(context)).addSubcommand(new LendCommand(context)))
                .addSubcommand(new CertsCommand(context))
                .addSubcommand(new CommandLine(new Params())
                        .addSubcommand(new ParamsFetchCommand(context))
                        .addSubcommand(new ParamsCheckCommand(context))
                        .addSubcommand(new ParamsListCommand(context))
                        .addSubcommand(new DeriveCommand(context))
                        .addSubcommand(new GenerateCommand(context)))
                .addSubcommand(new CircuitCommand(context))
                .addSubcommand(new WitnessCommand(context))
                .addSubcommand(new SelfTestCommand(context))
                .addSubcommand(new BenchCommand(context))
                .addSubcommand(new BenchKernelsCommand(context))
                .addSubcommand(new CompletionCommand(context))
                .registerConverter(CircuitId.class, converter(CircuitId::parse))
                .registerConverter(MinerId.class, converter(MinerId::parse))
                .registerConverter(ByteSize.class, converter(ByteSize::parse))
                .registerConverter(HttpAddress.class, converter(HttpAddress::parse))
                .registerConverter(Count.class, converter(Count::parse))
                .registerConverter(HostAndPort.class, converter(ClusterSettings::address))
                // A job's name is a job's name, even if it starts with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setOut(context.out())
                .setErr(context.err())
                .setParameterExceptionHandler((failure, _) -> Failures.reportUsage(failure, context.err()))
                .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure, context.err()));
        command.getCommandSpec()
                .version("sealgrid " + Sealgrid.class.getPackage().getImplementationVersion());
        return command;
    }

    /** The first parse finds the settings file, and a second one fills in what the flags left out. */
    private static int run(Context context, ParseResult flags) {
        Integer helped = CommandLine.executeHelpRequest(flags);
        if (helped != null) {
            return helped;
        }
        Sealgrid root = flags.commandSpec().commandLine().getCommand();
        ParseResult complete;
        try {
            complete = withSettings(flags, Settings.load(context.environment(), root.settingsFile));
        } catch (InvalidInputException wrong) {
            return Failures.report(wrong, context.err());
        }
        return new RunLast().execute(complete);
    }

    /** The flags are known to be right, so a value that is refused now is a setting's. */
    static ParseResult withSettings(ParseResult flags, Settings settings) {
        // A given switch must have no default, since picocli would set it to the opposite.
        List<ArgSpec> given =
                flags.asCommandLineList().getLast().getParseResult().matchedArgs();
        try {
            return flags.commandSpec()
                    .commandLine()
                    // Else picocli would expand ${...} in a setting.
                    .setInterpolateVariables(false)
                    .setDefaultValueProvider(argument -> given.contains(argument) ? null : settings.valueOf(argument))
                    .parseArgs(flags.originalArgs().toArray(String[]::new));
        } catch (ParameterException wrong) {
            if (wrong.getCause() instanceof InvalidInputException named) {
                throw named;
            }
            String origin = Optional.ofNullable(wrong.getArgSpec())
                    .flatMap(settings::find)
                    .map(Setting::origin)
                    .orElse("a setting");
            throw new InvalidInputException(origin + ": " + wrong.getMessage(), wrong);
        }
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parse) {
        return text -> {
            try {
                return parse.apply(text);
            } catch (InvalidInputException wrong) {
                throw new TypeConversionException(wrong.getMessage());
            }
        };
    }
}
