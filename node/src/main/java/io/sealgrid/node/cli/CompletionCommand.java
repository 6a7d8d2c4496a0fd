package io.sealgrid.node.cli;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes commands, options and circuits in a shell.",
        footer = {"", "Example: source <(sealgrid completion bash)"})
final class CompletionCommand implements Callable<Integer> {
    enum Shell {
        BASH,
        ZSH
    }

    private final Context context;

    @Spec
    CommandSpec spec;

    /** One script serves both today. */
    @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "The shell. Default: bash.")
    Shell shell = Shell.BASH;

    CompletionCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        context.print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
        return ExitCode.OK;
    }
}
