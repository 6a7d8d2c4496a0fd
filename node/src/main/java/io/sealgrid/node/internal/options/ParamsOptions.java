package io.sealgrid.node.internal.options;

import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.params.ParameterFolder;
import picocli.CommandLine.Option;

/** Where the parameter files are, and whether they must be the official ones. */
public final class ParamsOptions extends FolderOption {
    @Option(
            names = "--test-params",
            description = "Accept files without the official digest. The chain rejects their proofs.")
    public boolean test;

    public ParameterFolder folder(Context context) {
        ParameterFolder folder = new ParameterFolder(dir(context), test);
        folder.requireAccess();
        return folder;
    }
}
