package io.sealgrid.node.cli;

import io.sealgrid.node.internal.process.Context;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The command's tree, to parse with and never to run. */
final class Commands {
    private Commands() {}

    static CommandLine root() {
        return Sealgrid.commandLine(Context.system());
    }

    static Stream<CommandLine> all() {
        return below(root());
    }

    private static Stream<CommandLine> below(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(Commands::below));
    }
}
