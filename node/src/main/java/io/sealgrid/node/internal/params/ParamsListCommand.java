package io.sealgrid.node.internal.params;

import io.sealgrid.node.internal.options.FolderOption;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.internal.files.Links;
import io.sealgrid.proofs.params.OfficialFiles;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "List the official files, and show which of them a folder has. It reads none of them.",
        footer = {"", "Example: sealgrid params list --params /var/tmp/filecoin-proof-parameters"})
public final class ParamsListCommand implements Callable<Integer> {
    private static final String ROW = "%-16s%-22s%s";

    /** The sizes are those in the folder, and 0 for what is not there. The fault says why a name cannot be followed. */
    private record Row(
            String circuit,
            String name,
            String cid,
            String digest,
            boolean present,
            long bytes,
            long partBytes,
            String fault) {
        static Row of(String circuit, OfficialFiles.Entry entry, Optional<Path> folder) {
            boolean present = false;
            long bytes = 0;
            long partBytes = 0;
            String fault = "";
            if (folder.isPresent()) {
                Path file = folder.get().resolve(entry.name());
                try {
                    partBytes = Links.partOf(file).toFile().length();
                    present = Files.isRegularFile(file);
                    bytes = Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? Files.size(file) : 0;
                } catch (IOException failure) {
                    fault = FileFailures.explain(file, failure);
                }
            }
            return new Row(circuit, entry.name(), entry.cid(), entry.digest(), present, bytes, partBytes, fault);
        }

        String line() {
            String absent = fault.isEmpty() ? "-" : "a broken link";
            String state = present ? Sizes.format(bytes) : partBytes > 0 ? Sizes.format(partBytes) + " so far" : absent;
            return ROW.formatted(circuit, state, name);
        }
    }

    private final Context context;

    @Mixin
    FolderOption params = new FolderOption();

    @Option(names = "--json", description = "Print JSON, with each file's CID and digest.")
    boolean json;

    public ParamsListCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        Optional<Path> folder = params.find(context);
        folder.ifPresent(dir -> new ParameterFolder(dir, false).requireAccess());
        Stream<Row> ofCircuits = CircuitId.all().stream()
                .flatMap(circuit -> Stream.of(
                                OfficialFiles.of(circuit).params(),
                                OfficialFiles.of(circuit).vk())
                        .map(entry -> Row.of(circuit.toString(), entry, folder)));
        List<Row> rows = Stream.concat(ofCircuits, Stream.of(Row.of("aggregation", OfficialFiles.AGGREGATION, folder)))
                .toList();
        if (json) {
            context.print(Json.pretty(rows));
            return ExitCode.OK;
        }
        context.print(ROW.formatted("CIRCUIT", "IN THE FOLDER", "FILE"));
        for (Row row : rows) {
            context.print(row.line());
        }
        return ExitCode.OK;
    }
}
