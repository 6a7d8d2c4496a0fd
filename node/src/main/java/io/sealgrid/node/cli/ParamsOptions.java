package io.sealgrid.node.cli;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the parameter files are, and whether they must be the official ones. */
final class ParamsOptions {
    private static final String VARIABLE = "FIL_PROOFS_PARAMETER_CACHE";

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description = "The folder of .params and .vk files. Default: the variable " + VARIABLE + ".")
    @Nullable
    Path dir;

    @Option(
            names = "--test-params",
            description = "Accept files without the official digest. The chain rejects their proofs.")
    boolean test;

    Path dir(Context context) {
        if (dir != null) {
            return dir;
        }
        String inherited = context.environment().getOrDefault(VARIABLE, "");
        if (inherited.isEmpty()) {
            throw new InvalidInputException("name the parameter folder with --params or " + VARIABLE);
        }
        return Path.of(inherited);
    }

    ParameterFolder folder(Context context) {
        return new ParameterFolder(dir(context), test);
    }
}
