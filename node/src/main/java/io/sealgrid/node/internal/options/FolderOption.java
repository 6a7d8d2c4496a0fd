package io.sealgrid.node.internal.options;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.InvalidInputException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the parameter files are. */
public class FolderOption {
    private static final String VARIABLE = "FIL_PROOFS_PARAMETER_CACHE";

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description = "The folder of .params and .vk files. Default: the variable " + VARIABLE + ".")
    @Nullable
    public Path dir;

    public Optional<Path> find(Context context) {
        String inherited = context.environment().getOrDefault(VARIABLE, "");
        return dir != null || inherited.isEmpty() ? Optional.ofNullable(dir) : Optional.of(Path.of(inherited));
    }

    public Path dir(Context context) {
        return find(context)
                .orElseThrow(() -> new InvalidInputException("name the parameter folder with --params or " + VARIABLE));
    }
}
