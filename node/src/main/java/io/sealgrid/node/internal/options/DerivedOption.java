package io.sealgrid.node.internal.options;

import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where derived keys are. */
public final class DerivedOption {
    @Option(
            names = "--derived",
            paramLabel = "DIR",
            description = "The folder of derived keys. Default: ~/.cache/sealgrid/derived.")
    @Nullable
    Path dir;

    /** By default not among the parameters, whose folder may be read-only or shared with other software. */
    public Path dir() {
        return dir == null ? ParameterFolder.digestFolder().resolveSibling("derived") : dir;
    }
}
