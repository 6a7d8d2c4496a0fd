package io.sealgrid.node.cli;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.sector.MinerId;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The root of the command. */
@Command(
        name = "sealgrid",
        description = "A Filecoin prover for GPU farms.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {"", "Exit status: 0 success, 1 an invalid proof or failed job, 2 bad input or usage."})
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

    @Command(name = "params", description = "Work with parameter files.", synopsisSubcommandLabel = "COMMAND")
    static final class Params {}

    static int execute(Context context, String... args) {
        CommandLine command = new CommandLine(new Sealgrid())
                .addSubcommand(new DemoCommand(context))
                .addSubcommand(new ProveCommand(context))
                .addSubcommand(new VerifyCommand(context))
                .addSubcommand(new NodeCommand(context))
                .addSubcommand(new StatusCommand(context))
                .addSubcommand(new DrainCommand(context))
                .addSubcommand(new DeviceCommand(context))
                .addSubcommand(new CertsCommand(context))
                .addSubcommand(new CommandLine(new Params()).addSubcommand(new GenerateCommand(context)))
                .addSubcommand(new CircuitCommand(context))
                .addSubcommand(new WitnessCommand(context))
                .addSubcommand(new SelfTestCommand(context))
                .addSubcommand(new BenchCommand(context))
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
        try {
            return command.execute(args);
        } catch (Error fatal) {
            // Ignite's threads would keep the process alive.
            return Failures.report(fatal, context.err());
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
